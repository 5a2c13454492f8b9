"""Find the headings that a PDF's bookmarks name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType

SIMILAR = 0.8  # bookmarks drop a heading's formulas and citations
OPENING = 4  # letters that a bookmark and its heading must share
MAX_BOOKMARKS = 200
MAX_LOOKALIKES = 200


def bookmarked_headings(
    bookmarks: Sequence[str], candidates: Sequence[Heading], body: BodyType
) -> list[Heading]:
    by_opening: dict[str, list[Heading]] = defaultdict(list)
    for heading in candidates:
        if heading.is_top_level:
            for opening in {text[:OPENING] for text in _readings(heading.text)}:
                by_opening[opening].append(heading)
    titles = [title for title in bookmarks[:MAX_BOOKMARKS] if not names.FRONT_MATTER.match(title)]
    matches = [found for title in titles if (found := _matches(title, by_opening))]
    # A name may also stand in a table or head a subsection. The headings share one face.
    votes = Counter(face for found in matches for face in {heading.face for heading in found})
    chosen: dict[int, Heading] = {}
    for found in matches:
        if free := [heading for heading in found if heading.start not in chosen]:
            best = max(free, key=lambda h: (not h.is_plain(body), votes[h.face], h.face.size))
            chosen[best.start] = best
    headings = [chosen[start] for start in sorted(chosen)]
    # Letters with run-in headings often bookmark only what follows them.
    main = takewhile(lambda heading: not _is_back_matter(heading), headings)
    return headings if len(list(main)) >= 2 else []


def _is_back_matter(heading: Heading) -> bool:
    return heading.is_called(names.ACKNOWLEDGMENTS) or bool(names.APPENDIX.match(heading.title))


def _readings(text: str) -> set[str]:
    """With and without what looks like a number, as "A" or "I" may be a word."""
    return {names.letters(text), names.letters(names.split_number(text)[1])}


def _matches(bookmark: str, by_opening: dict[str, list[Heading]]) -> list[Heading]:
    found = {
        heading.start: heading
        for wanted in _readings(bookmark)
        for heading in by_opening.get(wanted[:OPENING], [])[:MAX_LOOKALIKES]
        if any(_is_similar(wanted, text) for text in _readings(heading.text))
    }
    return [found[start] for start in sorted(found)]


def _is_similar(wanted: str, text: str) -> bool:
    matcher = SequenceMatcher(None, wanted, text)
    return wanted == text or (matcher.quick_ratio() >= SIMILAR and matcher.ratio() >= SIMILAR)
