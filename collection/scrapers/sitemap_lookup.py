"""Finds a site's sitemap, and the section of it that a page would list."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from collection.extraction.addresses import posts_among, propose_path_prefix
from collection.models.secret_headers import SecretHeaders, split_credentials
from collection.models.source import LONGEST_URL
from collection.scrapers.sitemap_files import read_file
from collection.web.client import SITEMAP, WebClient
from collection.web.download import Download
from collection.web.errors import FetchError, UnusableError
from processing.text.links import absolute_url

USUAL_PATHS = (
    "sitemap.xml",
    "/sitemap.xml",
    "/sitemap_index.xml",
    "/sitemap-index.xml",
    "/wp-sitemap.xml",
)
MOST_NAMED_TRIED = 3
MOST_PARTS_SAMPLED = 4
_WORDS_FOR_POSTS = ("blog", "post", "news", "article")


class SitemapProposal(NamedTuple):
    url: str
    path_prefix: str  # "/" for the whole site


def is_sitemap(download: Download) -> bool:
    with suppress(UnusableError):
        return bool(read_file(download))
    return False


def find_sitemap(web: WebClient, page_url: str, secrets: SecretHeaders) -> SitemapProposal | None:
    """The first sitemap that has posts in the page's section, or else the first with any."""
    fallback = None
    for url in dict.fromkeys(_candidates(web, page_url, secrets)):
        with suppress(FetchError):
            download = web.get(url, SITEMAP, secrets)
            pages = _sample(web, download, secrets)
            prefix = propose_path_prefix(page_url, pages)
            if posts_among(pages, prefix):
                proposal = SitemapProposal(download.moved_to or url, prefix or "/")
                if prefix or urljoin(page_url, "/") == page_url:
                    return proposal
                fallback = fallback or proposal
    return fallback


def propose_for_sitemap(
    web: WebClient, download: Download, secrets: SecretHeaders
) -> SitemapProposal:
    pages = _sample(web, download, secrets)
    prefix = propose_path_prefix(urljoin(download.url, "."), pages)
    asked_for = download.redirects[0] if download.redirects else download.url
    return SitemapProposal(download.moved_to or asked_for, prefix or "/")


def _candidates(web: WebClient, page_url: str, secrets: SecretHeaders) -> Iterator[str]:
    with suppress(FetchError):
        named = (absolute_url(url, page_url) for url in web.sitemaps_in_robots(page_url, secrets))
        usable = [split_credentials(url)[0] for url in named if 0 < len(url) <= LONGEST_URL]
        yield from sorted(usable, key=_is_named_for_posts, reverse=True)[:MOST_NAMED_TRIED]
    folder = page_url.partition("#")[0].partition("?")[0].rstrip("/") + "/"
    yield from (urljoin(folder, path) for path in USUAL_PATHS)


def _sample(web: WebClient, download: Download, secrets: SecretHeaders) -> list[str]:
    """The addresses in a sitemap, or in the few parts of an index that promise most."""
    file = read_file(download)
    pages, parts = file.pages, file.parts
    for _ in range(MOST_PARTS_SAMPLED):
        if parts:
            part = max(parts, key=lambda each: _is_named_for_posts(each.url))
            parts.remove(part)
            with suppress(FetchError):
                file = read_file(web.get(part.url, SITEMAP, secrets))
                pages, parts = pages + file.pages, file.parts + parts
    return [page.url for page in pages]


def _is_named_for_posts(url: str) -> bool:
    return any(word in url.lower().split("/", 3)[-1] for word in _WORDS_FOR_POSTS)
