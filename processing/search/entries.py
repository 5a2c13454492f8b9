"""Lays an article's words out as its SearchEntry."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from processing.search.terms import BREAK, TITLE_MARK
from processing.search.texts import ANALYSIS, SECTIONS, strings_in
from processing.text.identifiers import identifiers
from processing.text.preparation import lexemes
from processing.text.words import spaced_words

MOST_LEXEME_BYTES = 1_000_000  # PostgreSQL refuses a tsvector of 1 MB

_BETWEEN = f" {BREAK} "


class Entry(NamedTuple):
    article: UUID
    words: str
    lexemes: str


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


def entry_of(heading: Heading, content: str, content_lexemes: str | None = None) -> Entry:
    """`content` is in spaced words. Its lexemes are worked out unless they are given."""
    title = spaced_words(heading.title)
    metadata = heading.metadata if isinstance(heading.metadata, dict) else {}
    authors = dict.fromkeys(strings_in([heading.authors, heading.paper_authors]))
    before = _BETWEEN.join(
        [
            "",
            " ".join(TITLE_MARK + word for word in title.split()),
            title,
            *identifiers(heading.url, heading.arxiv_id, metadata.get("doi")),
            *map(spaced_words, [*authors, *strings_in(heading.analysis)]),
        ]
    )
    after = _BETWEEN.join([*map(spaced_words, strings_in(heading.sections)), ""])
    words = _BETWEEN.join([before, content, after])
    if connection.vendor != "postgresql":
        return Entry(heading.pk, words, "")
    found = f"{lexemes(before)} {content_lexemes or lexemes(content)} {lexemes(after)}"
    return Entry(heading.pk, words, found.encode()[:MOST_LEXEME_BYTES].decode(errors="ignore"))
