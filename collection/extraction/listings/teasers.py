"""Reads the date and the summary that a post's card states."""

from collections.abc import Iterator
from datetime import datetime

from bs4 import Tag

from collection.extraction.dates import parse_date
from collection.extraction.listings.cards import Card, elements_in
from collection.extraction.listings.labels import FULL_DATE, is_date, is_prompt, mentions_date
from collection.extraction.listings.markup import attribute, name_words, text

_SUMMARY_WORDS = frozenset(
    ["abstract", "dek", "desc", "description", "excerpt", "intro", "lede", "snippet", "standfirst", "summary", "teaser"]
)
_BYLINE_WORDS = frozenset(["author", "bio", "byline", "caption", "date", "footer", "info", "meta", "metadata", "tags"])
_REVISION_WORDS = frozenset({"modified", "updated"})
_SHORTEST_NAMED_SUMMARY = 20
_SHORTEST_PARAGRAPH = 60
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
    paragraphs: list[Tag] = []
    pending = [card.edge]
    while pending:
        element = pending.pop()
        words = name_words(attribute(element, "class"))
        is_named = not _SUMMARY_WORDS.isdisjoint(words)
        if is_named and (summary := _summary(element, title, _SHORTEST_NAMED_SUMMARY)):
            return summary
        if element is card.edge or _BYLINE_WORDS.isdisjoint(words):
            paragraphs += [element] * (element.name == "p")
            pending += [child for child in element.contents[::-1] if isinstance(child, Tag)]
    summaries = (_summary(paragraph, title, _SHORTEST_PARAGRAPH) for paragraph in paragraphs)
    return next(filter(None, summaries), "")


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


def _summary(element: Tag, title: str, shortest: int) -> str:
    parts = [text(block) for block in element.find_all("p")] or [text(element)]
    summary = " ".join(filter(None, parts))
    for link in element.find_all("a"):
        if is_prompt(label := text(link)):
            summary = summary.removesuffix(label).rstrip()
    if (
        len(summary) < shortest
        or mentions_date(summary)
        or (title and title in text(element)[: len(title) + 40] and element.find("a"))
        or summary == title
    ):
        return ""
    if len(summary) > _LONGEST_SUMMARY:
        return summary[:_LONGEST_SUMMARY].rsplit(" ", 1)[0] + "…"
    return summary
