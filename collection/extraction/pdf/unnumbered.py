"""Headings known only by how they are set."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType, Face

SEVERAL = 3
MAX_RUN_IN_WORDS = 10  # more is a sentence in italics
CAPTION_SIZE = 0.94  # times the body's size, at most
MIN_LETTER_SHARE = 0.6  # below it, a line is a formula or a row of figures
MIN_MEDIAN_LINES = 2  # a title block's lines follow each other more closely than sections do


def unnumbered_headings(candidates: Sequence[Heading], body: BodyType) -> list[Heading]:
    """The style that holds the most usual names or, failing that, the most prominent one."""
    styles: dict[tuple[Face, bool, bool], list[Heading]] = defaultdict(list)
    for heading in candidates:
        if _may_open_section(heading, body):
            styles[heading.face, heading.capitals, heading.run_in].append(heading)
    plausible = [alike for alike in styles.values() if _is_plausible(alike, body)]
    best = max(plausible, key=lambda alike: _rank(alike, body), default=[])
    if best and not best[0].capitals and body.is_smaller_than(best[0].face):
        best = best + styles[best[0].face, True, best[0].run_in]  # headings that are acronyms
    if 2 * len(dashed := [heading for heading in best if heading.ends_in_dash]) > len(best):
        best = dashed
    return _without_title_block(sorted(best, key=lambda heading: heading.start))


def _may_open_section(heading: Heading, body: BodyType) -> bool:
    if not heading.is_top_level:
        return False
    if heading.is_plain(body):
        is_name = heading.title[0].isupper() and heading.title[-1].isalpha()
        return is_name and _is_usual(heading)
    if heading.run_in:
        opens_paragraph = heading.set_apart or heading.ends_in_dash
        is_short = heading.ends_in_dash or len(heading.text.split()) <= MAX_RUN_IN_WORDS
        return opens_paragraph and is_short and heading.face.size > CAPTION_SIZE * body.face.size
    is_wordy = sum(map(str.isalpha, heading.text)) > MIN_LETTER_SHARE * len(heading.text)
    return is_wordy and heading.text[-1] not in ",;" and (heading.set_apart or _is_usual(heading))


def _is_usual(heading: Heading) -> bool:
    return bool(names.USUAL.match(heading.title)) and len(heading.title.split()) <= names.MAX_WORDS


def usual_names(alike: list[Heading]) -> int:
    return len({heading.title.lower()[:6] for heading in alike if _is_usual(heading)})


def _is_plausible(alike: list[Heading], body: BodyType) -> bool:
    if usual_names(alike) >= 2:
        return True
    if alike[0].run_in:
        dashed = sum(heading.ends_in_dash for heading in alike)
        return dashed >= 2 or len(alike) + usual_names(alike) >= SEVERAL
    if not (body.is_smaller_than(alike[0].face) or usual_names(alike)):
        return False
    lengths = sorted(after.start - heading.end for heading, after in pairwise(alike))
    if not lengths:
        return alike[0].is_introduction
    return lengths[len(lengths) // 2] >= (MIN_MEDIAN_LINES if len(alike) > 2 else 1)


def _rank(alike: list[Heading], body: BodyType) -> tuple[float, ...]:
    first, usual = alike[0], usual_names(alike)
    displayed = not first.run_in and not first.is_plain(body)
    several = len(alike) >= SEVERAL
    introduced = several and any(heading.is_introduction for heading in alike[:SEVERAL])
    return (
        introduced,
        min(usual, 2),
        several or usual > 1,
        displayed,
        first.face.size,
        usual,
        len(alike),
    )


def _without_title_block(headings: list[Heading]) -> list[Heading]:
    """Nothing that comes before an early "Introduction" is a section."""
    for index, heading in enumerate(headings[:4]):
        if heading.is_introduction:
            return [earlier for earlier in headings[:index] if _is_usual(earlier)] + headings[
                index:
            ]
    return headings
