"""Lays an article's words out as its SearchEntry."""

from typing import Any, NamedTuple
from uuid import UUID

from processing.search.terms import BREAK, TITLE_MARK
from processing.search.texts import ANALYSIS, SECTIONS, strings_in
from processing.text.identifiers import identifiers
from processing.text.words import spaced_words


class EntryWords(NamedTuple):
    article: UUID
    words: str


class Details(NamedTuple):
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


DETAIL_FIELDS = (
    *("pk", "title", "url", "metadata", "authors", "arxiv__arxiv_id", "arxiv__authors"),
    *(SECTIONS, *ANALYSIS),
)


def entry_of(details: Details, content_words: str) -> EntryWords:
    title = spaced_words(details.title)
    metadata = details.metadata if isinstance(details.metadata, dict) else {}
    authors = dict.fromkeys(strings_in([details.authors, details.paper_authors]))
    parts = [
        TITLE_MARK + title.replace(" ", f" {TITLE_MARK}"),
        title,
        *identifiers(details.url, details.arxiv_id, metadata.get("doi")),
        *map(spaced_words, [*authors, *strings_in(details.analysis)]),
        content_words,
        *map(spaced_words, strings_in(details.sections)),
    ]
    return EntryWords(details.pk, f" {BREAK} ".join(["", *parts, ""]))
