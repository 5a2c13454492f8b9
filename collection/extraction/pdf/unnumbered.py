"""Headings known only by how they are set."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType, Face

MAX_USUAL_WORDS = 4  # "Results and discussion" is a name; a longer line may be a sentence
MIN_RUN_IN = 3
MIN_MEDIAN_LINES = 2  # a title block's lines follow each other more closely than sections do


def unnumbered_headings(candidates: Sequence[Heading], body: BodyType) -> list[Heading]:
    """The style that holds the most usual names or, failing that, the most prominent one."""
    styles: dict[tuple[Face, bool, bool], list[Heading]] = defaultdict(list)
    for heading in candidates:
        if _may_open_section(heading, body):
            styles[heading.face, heading.capitals, heading.run_in].append(heading)
    plausible = [alike for alike in styles.values() if _is_plausible(alike, body)]
    best = max(plausible, key=lambda alike: _rank(alike, body), default=[])
    if best and not best[0].capitals and not best[0].is_plain(body):
        if body.is_smaller_than(best[0].face) or best[0].run_in:  # an acronym is no change of style
            best = best + styles.get((best[0].face, True, best[0].run_in), [])
    return _without_title_block(sorted(best, key=lambda heading: heading.start))


def _may_open_section(heading: Heading, body: BodyType) -> bool:
    if heading.number.kind == "nested" or names.FRONT_MATTER.match(heading.text):
        return False
    if heading.is_plain(body):
        is_name = heading.title[0].isupper() and heading.title[-1].isalpha()
        return is_name and _is_usual(heading)
    if heading.run_in:
        return heading.set_apart and heading.face.size > 0.94 * body.face.size
    is_wordy = sum(map(str.isalpha, heading.text)) > 0.6 * len(heading.text)
    return is_wordy and heading.text[-1] not in ",;" and (heading.set_apart or _is_usual(heading))


def _is_usual(heading: Heading) -> bool:
    return bool(names.USUAL.match(heading.title)) and len(heading.title.split()) <= MAX_USUAL_WORDS


def _usual_names(alike: list[Heading]) -> int:
    return len({heading.title.lower()[:6] for heading in alike if _is_usual(heading)})


def _is_plausible(alike: list[Heading], body: BodyType) -> bool:
    if _usual_names(alike) >= 2:
        return True
    if alike[0].run_in:
        dashed = sum(heading.mark[-1:] in ("—", "–", "-") for heading in alike)
        return dashed >= 2 or len(alike) + _usual_names(alike) >= MIN_RUN_IN
    if not (body.is_smaller_than(alike[0].face) or _usual_names(alike)):
        return False
    lengths = sorted(after.start - heading.end for heading, after in pairwise(alike))
    if not lengths:
        return names.letters(alike[0].title) == "introduction"
    return lengths[len(lengths) // 2] >= (MIN_MEDIAN_LINES if len(alike) > 2 else 1)


def _rank(alike: list[Heading], body: BodyType) -> tuple[float, ...]:
    first, usual = alike[0], _usual_names(alike)
    displayed = not first.run_in and not first.is_plain(body)
    several = len(alike) >= MIN_RUN_IN
    return min(usual, 2), several or usual > 1, displayed, first.face.size, usual, len(alike)


def _without_title_block(headings: list[Heading]) -> list[Heading]:
    """Nothing that comes before an early "Introduction" is a section."""
    for index, heading in enumerate(headings[:4]):
        if names.letters(heading.title) == "introduction":
            return [earlier for earlier in headings[:index] if _is_usual(earlier)] + headings[
                index:
            ]
    return headings
