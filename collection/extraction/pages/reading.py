"""The automatic reading of one page. Each part is worked out only if it is asked for."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from collection.extraction.html.blocks import Segments, Skips, segment
from collection.extraction.html.layout import lay_out
from collection.extraction.html.notation import spell_out
from collection.extraction.html.tree import parse
from collection.extraction.pages.authors import find_authors
from collection.extraction.pages.body import find_body
from collection.extraction.pages.declarations import Declarations
from collection.extraction.pages.declared_text import fuller_text
from collection.extraction.pages.footnotes import missing_notes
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
from collection.extraction.pages.words import folded
from collection.extraction.results import Entry

SCANT_CHARS = 300  # with less text than this, the article may be somewhere else
MIN_RESCUED_CHARS = 2 * SCANT_CHARS

_PLEA = re.compile(r"javascript|\bjs\b|scripts?\b|browser|cookies", re.IGNORECASE)


class Reading:
    def __init__(self, html: bytes, url: str, entry: Entry) -> None:
        self.url = url
        self.entry = entry
        self.tree = parse(html)
        self._markers = spell_out(self.tree)
        self.declared = Declarations(self.tree)
        self._site_names = find_site_names(self.declared, url)
        self.scan = self._scanned(self.tree.body, SKIPS)
        self.dating = Dating(self.tree, self.declared, self.scan, url)

    @cached_property
    def shown_text(self) -> str:
        return lay_out(find_body(self.scan))

    @cached_property
    def text(self) -> str:
        text = self.shown_text
        if len(text) < SCANT_CHARS:
            text = self._text_elsewhere(text)
        text = fuller_text(self.declared, self.tree, text) or text
        return "\n\n".join([text, *missing_notes(self.tree, self._markers, text)])

    @cached_property
    def title(self) -> str:
        return find_title(self.scan, self.declared, self._site_names)

    @property
    def has_entry_title(self) -> bool:
        return bool(self.entry.title) and folded(self.title) == folded(self.entry.title)

    @cached_property
    def authors(self) -> tuple[str, ...]:
        return find_authors(self.tree, self.declared, self.scan)

    def _scanned(self, root: LexborNode | None, skips: Skips) -> Scan:
        page = segment(root, skips) if root else Segments([], [])  # a frameset has no body
        titles = [*declared_titles(self.declared), self.entry.title[:MAX_TITLE_CHARS]]
        descriptions = self.declared.meta("og:description", "description")[:2]
        headline = find_headline(page.blocks, titles, self._site_names)
        return scan(page, headline, find_leads(page.blocks, descriptions))

    def _text_elsewhere(self, scant: str) -> str:
        """From <noscript>, where scripted sites may keep a copy, or from what was skipped."""
        tree = self.tree.clone()
        copies = [node for node in tree.tags("noscript") if _is_a_copy(node.text().strip())]
        for copy in copies:
            copy.unwrap()
        text = lay_out(find_body(self._scanned(tree.body, {})))
        if len(text) >= MIN_RESCUED_CHARS:
            return text
        text = lay_out(find_body(self._scanned(tree.body, SKIPS))) if copies else ""
        return text if len(text) > 2 * len(scant) else scant


def _is_a_copy(text: str) -> bool:
    return len(text) >= MIN_RESCUED_CHARS or bool(text and not _PLEA.search(text))
