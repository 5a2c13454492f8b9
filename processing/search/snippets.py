"""Shows where a search matched, in the article's own spelling."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

from processing.search.terms import Term
from processing.text.words import SPELLINGS, spaced_words

type Snippet = list[tuple[str, bool]]

LENGTH = 280
LEAD_IN = 60  # characters shown before the first match
STRETCH = 1500  # a long text is looked through in overlapping stretches of about this length
STRETCHES_COMPARED = 3

_LAST_WORD = re.compile(r"(?<= )\S{0,30}$")


def around_matches(texts: Iterable[str], terms: Sequence[Term]) -> Snippet:
    """The passage that shows most of the terms, or nothing if the texts have none."""
    needles = [term.needle for term in terms]
    stretches = list(islice(_stretches_with(needles, texts), STRETCHES_COMPARED))
    if not stretches:
        return []
    _, text, start, end = max(stretches, key=lambda stretch: stretch[0])
    spans = _spans(text, start, end, terms)
    first = max(spans[:50], key=lambda span: _variety(spans, span[0]), default=(start,))[0]
    return _passage(text, _word_start(text, first - LEAD_IN), spans)


def opening(text: str) -> Snippet:
    return _passage(text, 0, [])


def _stretches_with(
    needles: list[str], texts: Iterable[str]
) -> Iterator[tuple[int, str, int, int]]:
    for text in texts:
        text = unicodedata.normalize("NFC", text)
        for position in range(0, len(text), STRETCH):
            start = _word_start(text, position)
            end = _word_start(text, position + STRETCH + 2 * LENGTH)
            words = f" {spaced_words(text[start:end])} "
            if found := sum(needle in words for needle in needles):
                yield found, text, start, end


def _spans(text: str, start: int, end: int, terms: Sequence[Term]) -> list[tuple[int, int, Term]]:
    """Where each term stands in the text, between start and end."""
    spellings = [SPELLINGS[ord(character)] for character in text[start:end]]
    ends = list(accumulate(map(len, spellings)))
    spelled = "".join(spellings)
    spans = []
    for term in terms:
        words = " +".join(map(re.escape, term.words))
        ending = r"\S*" if term.is_prefix else r"(?!\S)"
        for found in re.finditer(rf"(?<!\S){words}{ending}", spelled):
            first, last = bisect_right(ends, found.start()), bisect_left(ends, found.end())
            spans.append((start + first, start + last + 1, term))
    return sorted(spans, key=lambda span: span[:2])


def _variety(spans: list[tuple[int, int, Term]], first: int) -> int:
    return len({term for start, _, term in spans if first <= start < first + LENGTH - LEAD_IN})


def _passage(text: str, start: int, spans: list[tuple[int, int, Term]]) -> Snippet:
    end = _word_start(text, start + LENGTH)
    pieces, done = [], start
    for first, last, _ in spans:
        if last > done and first < end:
            pieces += [(text[done:first], False), (text[max(first, done) : last], True)]
            done = last
    pieces.append((text[done:end].rstrip() + ("…" if max(done, end) < len(text) else ""), False))
    pieces[0] = (("…" if start else "") + pieces[0][0], False)
    return [(re.sub(r"\s+", " ", piece), is_match) for piece, is_match in pieces if piece]


def _word_start(text: str, position: int) -> int:
    """The position, moved back to the start of its word where the script has spaces."""
    if not 0 < position < len(text):
        return max(0, position)
    word = _LAST_WORD.search(text, max(0, position - 30), position)
    return word.start() if word else position
