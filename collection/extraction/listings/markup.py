"""A parsed listing page, and where its links lead."""

from dataclasses import dataclass
from urllib.parse import urldefrag

from bs4 import BeautifulSoup, Tag

from collection.extraction.documents import Document
from collection.extraction.links import absolute_url, canonical_url
from collection.extraction.pages.tree import check_nesting


@dataclass(frozen=True, slots=True)
class Markup:
    soup: BeautifulSoup
    url: str
    base: str

    def target(self, anchor: Tag) -> str:
        url = absolute_url(str(anchor.get("href", "")), self.base)
        return "" if canonical_url(urldefrag(url).url) == canonical_url(self.url) else url


def parse(document: Document) -> Markup:
    html = document.html()
    check_nesting(html)
    soup = BeautifulSoup(html, "lxml")
    base = soup.select_one("base[href]")
    url = document.url
    return Markup(soup, url, (base and absolute_url(str(base["href"]), url)) or url)
