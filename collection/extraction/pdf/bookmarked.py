"""Find the headings that a PDF's bookmarks name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType

SIMILAR = 0.8  # bookmarks drop a heading's formulas and citations
OPENING = 4  # letters that a bookmark and its heading must share
MAX_BOOKMARKS = 200


def bookmarked_headings(
    bookmarks: Sequence[str], candidates: Sequence[Heading], body: BodyType
) -> list[Heading]:
    by_opening: dict[str, list[Heading]] = defaultdict(list)
    for heading in candidates:
        if heading.number.kind != "nested" and not names.FRONT_MATTER.match(heading.text):
            for opening in {text[:OPENING] for text in _readings(heading.text)}:
                by_opening[opening].append(heading)
    matches = [_matches(bookmark, by_opening) for bookmark in bookmarks[:MAX_BOOKMARKS]]
    # A name may also stand in the contents or a table. The headings share one face.
    votes = Counter(face for found in matches for face in {heading.face for heading in found})
    headings: list[Heading] = []
    for found in matches:
        later = [h for h in found if not headings or h.start >= headings[-1].end]
        if later:
            headings.append(
                max(later, key=lambda h: (not h.is_plain(body), votes[h.face], h.face.size))
            )
    return headings


def _readings(text: str) -> set[str]:
    """With and without what looks like a number, as "A" or "I" may be a word."""
    return {names.letters(text), names.letters(names.split_number(text)[1])}


def _matches(bookmark: str, by_opening: dict[str, list[Heading]]) -> list[Heading]:
    found = {
        heading.start: heading
        for wanted in _readings(bookmark)
        for heading in by_opening.get(wanted[:OPENING], [])
        if any(_is_similar(wanted, text) for text in _readings(heading.text))
    }
    return [found[start] for start in sorted(found)]


def _is_similar(wanted: str, text: str) -> bool:
    matcher = SequenceMatcher(None, wanted, text)
    return wanted == text or (matcher.quick_ratio() >= SIMILAR and matcher.ratio() >= SIMILAR)
