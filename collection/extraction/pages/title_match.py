"""Tells whether a page's text is about what its entry announced."""

import re

from collection.extraction.pages.words import words
from collection.extraction.results import Entry
from processing.text.scripts import UNSPACED

SEARCHED_CHARS = 20_000
SUMMARY_CHARS = 300
MIN_TITLE_TERMS = 3  # fewer, as in "Entry 12" or "Weekly notes", prove nothing
MIN_SUMMARY_TERMS = 5
MIN_SHARE = 0.7

_UNSPACED_SCRIPT = re.compile(f"[{UNSPACED}]")
# Words that blocked pages and articles alike are full of.
_COMMONPLACE = re.compile(
    r"about|from|have|more|read|that|their|this|what|when|will|with|your|page|site|article"
    r"|cookies?|privacy|data|eine[mnrs]?|nicht|oder|sind|avec|dans|pour|vous|como|para"
)


def matches_entry(text: str, entry: Entry) -> bool:
    text = text[:SEARCHED_CHARS].casefold()
    return _holds(text, entry.title, MIN_TITLE_TERMS) or _holds(
        text, entry.summary, MIN_SUMMARY_TERMS
    )


def shares_a_term(text: str, title: str) -> bool:
    return not _terms(text).isdisjoint(_terms(title))


def _holds(text: str, announcement: str, min_terms: int) -> bool:
    terms = _terms(announcement[:SUMMARY_CHARS])
    return len(terms) >= min_terms and sum(term in text for term in terms) >= MIN_SHARE * len(terms)


def _terms(text: str) -> set[str]:
    """Distinctive words; in scripts without spaces, pairs of characters."""
    terms: set[str] = set()
    for word in words(text):
        if _UNSPACED_SCRIPT.search(word):
            terms.update(word[start : start + 2] for start in range(len(word) - 1))
        elif len(word) > 3 and not word.isdigit() and not _COMMONPLACE.fullmatch(word):
            terms.add(word)
    return terms
