"""Lays an article's words out as its SearchEntry."""

from typing import Any, NamedTuple
from uuid import UUID

from processing.search.terms import BREAK, TITLE_MARK
from processing.search.texts import ANALYSIS, SECTIONS, strings_in
from processing.text.identifiers import identifiers
from processing.text.words import spaced_words


class Entry(NamedTuple):
    article: UUID
    words: str


class Heading(NamedTuple):
    """What is searched of an article beside its content."""

    pk: UUID
    title: str
    url: str
    metadata: Any
    authors: Any
    arxiv_id: str | None = None
    paper_authors: Any = None
    sections: Any = None
    analysis: Any = None


HEADING_FIELDS = (
    *("pk", "title", "url", "metadata", "authors", "arxiv__arxiv_id", "arxiv__authors"),
    *(SECTIONS, *ANALYSIS),
)


def entry_of(heading: Heading, content_words: str) -> Entry:
    title = spaced_words(heading.title)
    metadata = heading.metadata if isinstance(heading.metadata, dict) else {}
    authors = dict.fromkeys(strings_in([heading.authors, heading.paper_authors]))
    parts = [
        TITLE_MARK + title.replace(" ", f" {TITLE_MARK}"),
        title,
        *identifiers(heading.url, heading.arxiv_id, metadata.get("doi")),
        *map(spaced_words, [*authors, *strings_in(heading.analysis)]),
        content_words,
        *map(spaced_words, strings_in(heading.sections)),
    ]
    return Entry(heading.pk, f" {BREAK} ".join(["", *parts, ""]))
