"""Reads the date and the summary that a post's card states."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from bs4 import Tag

from collection.extraction.dates import parse_date
from collection.extraction.html.tags import HEADINGS
from collection.extraction.listings.cards import Card
from collection.extraction.listings.labels import FULL_DATE, is_date, is_prompt, mentions_date
from collection.extraction.listings.markup import (
    attribute,
    child_elements,
    elements_in,
    name_words,
    text,
    vocabulary,
)

_SUMMARY_WORDS = vocabulary(
    "abstract dek desc description excerpt intro lede snippet standfirst summary teaser"
)
_BYLINE_WORDS = vocabulary("author bio byline caption date footer meta metadata tags")
_REVISION_WORDS = frozenset({"modified", "updated"})
_SHORTEST_NAMED_SUMMARY = 20
_SHORTEST_PARAGRAPH = 60
_ELEMENTS_TRIED = 5
_LONGEST_SUMMARY = 1_000


def card_date(card: Card, title: str) -> datetime | None:
    """The card's machine-readable date, else the only date in its bylines."""
    for stamp in _timestamps(card.edge):
        if date := parse_date(stamp):
            return date
    written = {
        match[0] for line in _datelines(card.edge, title) for match in FULL_DATE.finditer(line)
    }
    return parse_date(written.pop()) if len(written) == 1 else None


def card_summary(card: Card, title: str) -> str:
    """The text that the card marks as a summary, else its first real paragraph."""
    elements = list(_outside_bylines(card.edge))
    named = (e for e in elements if _SUMMARY_WORDS.intersection(name_words(attribute(e, "class"))))
    paragraphs = (element for element in elements if element.name == "p")
    for found, shortest in ((named, _SHORTEST_NAMED_SUMMARY), (paragraphs, _SHORTEST_PARAGRAPH)):
        for element in islice(found, _ELEMENTS_TRIED):
            if len(summary := _summary(element, title)) >= shortest:
                return summary
    return ""


def _outside_bylines(card: Tag) -> Iterator[Tag]:
    pending = child_elements(card)[::-1]
    while pending:
        element = pending.pop()
        if _BYLINE_WORDS.isdisjoint(name_words(attribute(element, "class"))):
            yield element
            pending += child_elements(element)[::-1]


def _timestamps(card: Tag) -> Iterator[str]:
    for element in elements_in(card):
        if element.name in ("time", "abbr") or element.has_attr("itemprop"):
            words = name_words(f"{attribute(element, 'class')} {attribute(element, 'itemprop')}")
            if "published" in words or (
                element.name == "time" and _REVISION_WORDS.isdisjoint(words)
            ):
                yield from filter(
                    None, (attribute(element, n) for n in ("datetime", "content", "title"))
                )


def _datelines(card: Tag, title: str) -> Iterator[str]:
    for string in card.stripped_strings:
        line = " ".join(string.split())
        is_sentence = line.endswith((".", "…")) and not is_date(line)
        is_revision = not _REVISION_WORDS.isdisjoint(name_words(line))
        if mentions_date(line) and line not in title and not is_sentence and not is_revision:
            yield line


def _summary(element: Tag, title: str) -> str:
    inner = elements_in(element)
    paragraphs = [part for part in inner if part.name == "p"][:_ELEMENTS_TRIED]
    summary = " ".join(map(text, paragraphs or [element])).strip()
    labels = [text(part) for part in inner if part.name == "a" or part.name in HEADINGS]
    for label in filter(is_prompt, labels):
        summary = summary.removesuffix(label).rstrip()
    holds_title = summary == title or (title in labels and summary.startswith(title))
    if holds_title or mentions_date(summary):
        return ""
    return summary if len(summary) <= _LONGEST_SUMMARY else f"{summary[:_LONGEST_SUMMARY]}…"
