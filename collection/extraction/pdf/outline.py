"""Decide where a document's top-level sections start."""

from collections.abc import Sequence

from collection.extraction.pdf import names
from collection.extraction.pdf.bibliography import find_bibliography
from collection.extraction.pdf.bookmarked import bookmarked_headings
from collection.extraction.pdf.candidates import Heading, find_candidates
from collection.extraction.pdf.hyphens import Spelling
from collection.extraction.pdf.lines import BodyType, Line
from collection.extraction.pdf.numbered import numbered_headings
from collection.extraction.pdf.openings import Opening, name_sections
from collection.extraction.pdf.unnumbered import unnumbered_headings, usual_names


def find_outline(
    lines: Sequence[Line], bookmarks: Sequence[str], body: BodyType, spelling: Spelling
) -> list[Opening]:
    """The sections in order; none when the text before the bibliography has no headings."""
    candidates = find_candidates(lines, body, spelling)
    references = Opening("References", *find_bibliography(lines, candidates, body))
    supplements = [h.start for h in candidates if lines[h.start].page and _is_supplement(h, body)]
    end = min([references.start, *supplements])
    main = _main_headings([h for h in candidates if h.end <= end], bookmarks, body, end)
    if not main:
        return []
    others = [h for h in candidates if not h.start <= references.start < h.end]
    openings = list(name_sections(others, main, references.start, body))
    if references.start < len(lines):
        openings.append(references)
    return sorted(openings, key=lambda opening: opening.start)


def _is_supplement(heading: Heading, body: BodyType) -> bool:
    """A supplement is a second paper in the file, whose sections count from 1 again."""
    is_prominent = heading.set_apart and (heading.capitals or body.is_smaller_than(heading.face))
    return is_prominent and bool(names.SUPPLEMENT.match(heading.text))


def _main_headings(
    candidates: list[Heading], bookmarks: Sequence[str], body: BodyType, end: int
) -> list[Heading]:
    """Numbers are the best evidence, then bookmarks, then type alone."""
    numbered = numbered_headings(candidates, body, end)
    bookmarked = bookmarked_headings(bookmarks, candidates, body)
    unnumbered = bookmarked or unnumbered_headings(candidates, body)
    if not numbered or _is_list_within(numbered, unnumbered, body, bool(bookmarked)):
        return unnumbered
    faces = {heading.face for heading in numbered}
    headings = {h.start: h for h in [*bookmarked, *numbered] if h.face in faces}
    return [headings[start] for start in sorted(headings)]


def _is_list_within(
    numbered: list[Heading], sections: list[Heading], body: BodyType, bookmarked: bool
) -> bool:
    """Whether the numbers count steps or subsections, under headings that have none."""
    first = numbered[0]
    shared = {heading.start for heading in numbered} & {heading.start for heading in sections}
    if len(sections) < 2 or 2 * len(shared) >= len(numbered) or first.is_introduction:
        return False
    if first.is_plain(body) or first.run_in:
        return sections[-1].start > first.start or usual_names(sections) > 0
    is_as_large = not sections[0].run_in and sections[0].face.size >= first.face.size
    has_introduction = any(heading.is_introduction for heading in sections)
    return (is_as_large or has_introduction) and (bookmarked or usual_names(sections) >= 2)
