"""Decide where a document's top-level sections start, and what each is called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collection.extraction.pdf import names
from collection.extraction.pdf.bibliography import find_bibliography
from collection.extraction.pdf.bookmarked import bookmarked_headings
from collection.extraction.pdf.candidates import Heading, find_candidates
from collection.extraction.pdf.lines import BodyType, Line
from collection.extraction.pdf.numbered import numbered_headings
from collection.extraction.pdf.prose import Prose
from collection.extraction.pdf.unnumbered import unnumbered_headings

_APPENDIX_LABEL = re.compile(
    r"(?:(?i:appendix|annex|appendices)\b ?)?(?:([A-Z]|[IVX]+|\d{1,2})(?:[.:]|\b(?= |$)))?[ .:–—-]*"
)


@dataclass(frozen=True, slots=True)
class Opening:
    """Where a section starts: its heading fills the lines from `start` up to `end`."""

    name: str
    start: int
    end: int
    rest: str = ""  # body text that shares the heading's last line


def find_outline(
    lines: Sequence[Line], bookmarks: Sequence[str], body: BodyType, prose: Prose
) -> list[Opening]:
    """The sections in order; none when the text before the bibliography has no headings."""
    candidates = list(find_candidates(lines, body, prose))
    references = Opening("References", *find_bibliography(lines, candidates, body))
    before = [heading for heading in candidates if heading.end <= references.start]
    main = _main_headings(before, bookmarks, body, references.start)
    if not main:
        return []
    openings = list(_name_sections(candidates, main, references, body))
    if references.start < len(lines):
        openings.append(references)
    return sorted(openings, key=lambda opening: opening.start)


def _main_headings(
    candidates: list[Heading], bookmarks: Sequence[str], body: BodyType, end: int
) -> list[Heading]:
    """Numbers are the best evidence, then bookmarks, then type alone."""
    numbered = numbered_headings(candidates, body, end)
    bookmarked = bookmarked_headings(bookmarks, candidates, body)
    agreed = [heading for heading in numbered if heading in bookmarked]
    if numbered and (2 * len(agreed) >= len(numbered) or len(bookmarked) < 3):
        missed = [heading for heading in bookmarked if heading not in numbered]
        missed = [heading for heading in missed if heading.start > numbered[0].start]
        return sorted(numbered + missed, key=lambda heading: heading.start)
    if sum(not _is_back_matter(heading) for heading in bookmarked) >= 2:
        return bookmarked
    return numbered or unnumbered_headings(candidates, body)


def _is_back_matter(heading: Heading) -> bool:
    return bool(names.ACKNOWLEDGMENTS.match(heading.title) or names.APPENDIX.match(heading.title))


def _name_sections(
    candidates: list[Heading], main: list[Heading], references: Opening, body: BodyType
) -> Iterator[Opening]:
    """The main headings, with the closing statements and appendices that follow them."""
    model = max(main, key=lambda h: (sum(other.face == h.face for other in main), not h.capitals))
    last_number = max(heading.number.value or 0 for heading in main)
    last_start = max((h.start for h in main if h.number.value), default=main[-1].start)
    chosen = {heading.start for heading in main}
    in_appendix = False
    for heading in candidates:
        if references.start in range(heading.start, heading.end):
            continue
        is_main, is_last = heading.start in chosen, heading.start > last_start
        past_references = heading.start > references.start
        alike = heading.is_set_like(model) and heading.set_apart and _is_top_level(heading)
        distinct = alike and (body.is_smaller_than(model.face) or model.capitals)
        lettered = last_number > 0 and heading.number.kind == "letter" and is_last
        if alike and not in_appendix and is_last and heading.number.value == last_number + 1 > 1:
            last_number += 1  # chapters, each with its own bibliography
            name = heading.title
        elif _is_acknowledgment(heading, body) and heading.start > main[0].start:
            name = heading.title
        elif (is_main or is_last) and _opens_appendix(heading, body, alike or is_main):
            in_appendix = True
            name = _appendix_name(heading)
        elif past_references and alike and names.letters(heading.title) == "methods":
            name = heading.title
        elif (in_appendix or past_references or lettered) and (is_main or distinct or lettered):
            if not (is_main or (alike and not model.is_plain(body))):
                continue
            in_appendix = True
            name = _appendix_name(heading)
        elif is_main or (
            not (in_appendix or past_references or heading.number.kind)
            and _is_unnumbered_section(heading, main[0], alike, distinct and is_last)
        ):
            name = (
                heading.title if heading.number.value is not None and last_number else heading.text
            )
        else:
            continue
        yield Opening(name.rstrip(" .:"), heading.start, heading.end, heading.rest)


def _is_top_level(heading: Heading) -> bool:
    return heading.number.kind != "nested" and not names.FRONT_MATTER.match(heading.text)


def _is_acknowledgment(heading: Heading, body: BodyType) -> bool:
    return bool(names.ACKNOWLEDGMENTS.fullmatch(heading.title.rstrip(".:")))


def _opens_appendix(heading: Heading, body: BodyType, alike: bool) -> bool:
    if not names.APPENDIX.match(heading.title):
        return False
    if heading.is_plain(body):
        return alike or bool(_APPENDIX_LABEL.fullmatch(heading.text) and heading.text[-1] != ".")
    return alike or heading.set_apart


def _is_unnumbered_section(heading: Heading, first: Heading, alike: bool, sure: bool) -> bool:
    if heading.start < first.start:
        return alike and names.letters(heading.text) == "introduction"
    named = names.CLOSING.match(heading.text) or re.match("(?i)conclu", heading.text)
    return sure or (alike and bool(named) and heading.text[-1] != ".")


def _appendix_name(heading: Heading) -> str:
    text = heading.title if names.APPENDIX.match(heading.title) else heading.text
    label = _APPENDIX_LABEL.match(text)
    assert label  # every part of the pattern is optional
    name = f"Appendix {label[1]}" if label[1] else "Appendix"
    return f"{name}: {title}" if (title := text[label.end() :]) else name
