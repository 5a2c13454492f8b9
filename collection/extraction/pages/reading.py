"""The automatic reading of one page. Each part is worked out only if it is asked for."""

from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from collection.extraction.html.blocks import Segments, Skips, segment
from collection.extraction.html.fragments import html_to_text
from collection.extraction.html.layout import lay_out
from collection.extraction.html.tree import parse
from collection.extraction.pages.authors import find_authors
from collection.extraction.pages.body import find_body
from collection.extraction.pages.declarations import Declarations
from collection.extraction.pages.landmarks import find_headline, find_leads
from collection.extraction.pages.published import Dating
from collection.extraction.pages.scan import Scan, scan
from collection.extraction.pages.skipping import SKIPS
from collection.extraction.pages.title import (
    MAX_TITLE_CHARS,
    declared_titles,
    find_site_names,
    find_title,
)
from collection.extraction.results import Entry

SCANT_CHARS = 300  # with less text than this, the article may be somewhere else
MIN_RESCUED_CHARS = 2 * SCANT_CHARS


class Reading:
    def __init__(self, html: str, url: str, entry: Entry) -> None:
        self.url = url
        self.entry = entry
        self.tree = parse(html)
        self.declared = Declarations(self.tree)
        self._site_names = find_site_names(self.tree, self.declared, url)
        self._scan = self._scanned(self.tree, SKIPS)
        self.dating = Dating(self.tree, self.declared, self._scan, url)

    @cached_property
    def text(self) -> str:
        text = lay_out(find_body(self._scan))
        if len(text) < SCANT_CHARS:
            rescued = max(self._text_of_everything(), self._declared_text(), key=len)
            if len(rescued) >= MIN_RESCUED_CHARS:
                return rescued
        return text

    @cached_property
    def title(self) -> str:
        return find_title(self._scan, self.declared, self._site_names)

    @cached_property
    def authors(self) -> tuple[str, ...]:
        return find_authors(self.tree, self.declared, self._scan)

    def _scanned(self, tree: LexborHTMLParser, skips: Skips) -> Scan:
        body = tree.body  # a frameset has none
        page = segment(body, skips) if body else Segments([], [])
        titles = [*declared_titles(self.declared), self.entry.title[:MAX_TITLE_CHARS]]
        descriptions = self.declared.meta("og:description", "description")[:2]
        headline = find_headline(page.blocks, titles, self._site_names)
        return scan(page, headline, find_leads(page.blocks, descriptions))

    def _text_of_everything(self) -> str:
        """With nothing skipped: not even <noscript>, where scripted sites may keep a copy."""
        tree = self.tree.clone()
        tree.unwrap_tags(["noscript"])
        return lay_out(find_body(self._scanned(tree, {})))

    def _declared_text(self) -> str:
        bodies = self.declared.linked_data("articleBody")
        return html_to_text(bodies[0]) if bodies and isinstance(bodies[0], str) else ""
