"""The conditions that a selector can put on a link, each with the links that meet it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from collection.extraction.html.tags import HEADINGS
from collection.extraction.listings.markup import attribute, elements_in
from collection.extraction.listings.measures import Box, Link, Measures
from collection.extraction.listings.selector_parts import COSMETIC, PLAIN, VAGUE

# Naming only a far container is loose: any link that a later post holds would match.
LOOSEST = 4.5
_BOX_LOOSENESS, _WRAPPER_LOOSENESS = 1.2, 0.2  # for each level above the link
_SHAPELESS_TAGS = frozenset({"body", "div", "span"})
_CHILD_COST = 0.3
_ANCESTORS_TRIED = 14
_PARENT_PARTS_TRIED = 3
_OWN = range(0)
_MARKS_TRIED = 4
# Parts of an address that later posts will share: folders, the century, parameter names.
_ADDRESS_MARK = re.compile(
    r"^[a-z_-]+/|/[a-z_-]+/|/20(?=\d\d)|[?&][a-z_]+=|\b[a-z_]+\.(?:aspx|php|cfm)|\.html",
    re.IGNORECASE | re.ASCII,
)
_INDEX_MARKS = ("/tag", "/categor", "/author", "/page/", "/topic")


@dataclass(frozen=True, slots=True)
class Clause:
    """A test of the ancestors at `levels` above the link or, with none, of the link itself."""

    css: str
    levels: range
    cost: float
    looseness: float
    matches: frozenset[int]  # positions of links


def clauses_for(measures: Measures, model: Link) -> Iterator[Clause]:
    """Every clause that is true of the model."""
    yield from _ancestor_clauses(measures, model)
    yield from _markup_clauses(measures, model)
    yield from _address_clauses(measures, model)


def _ancestor_clauses(measures: Measures, model: Link) -> Iterator[Clause]:
    seen = set()
    for height, box in enumerate(islice(model.box.ancestors(), _ANCESTORS_TRIED), start=1):
        for css, cost, span, boxes in _scopes(measures, box):
            levels = range(height, height + span)
            says_nothing = css in _SHAPELESS_TAGS
            looseness = LOOSEST if says_nothing else _looseness(box, height)
            if height == 1:
                parents = set(boxes)
                children = frozenset(x.position for x in measures.links if x.box.parent in parents)
                yield Clause(f"{css} >", levels, cost + _CHILD_COST, looseness, children)
            if css not in seen and not says_nothing:
                seen.add(css)
                yield Clause(css, levels, cost, looseness, _links_within(boxes))


def _scopes(measures: Measures, box: Box) -> Iterator[tuple[str, float, int, list[Box]]]:
    """Names for the box, alone or as its parent's child: CSS, cost, levels spanned, matches."""
    for part, cost in box.parts.items():
        yield part, cost, 1, measures.by_part[part]
    tag = box.element.name
    if box.parent and tag in box.parts:
        for part, cost in islice(box.parent.parts.items(), _PARENT_PARTS_TRIED):
            children = [x for x in measures.by_part[tag] if x.parent and part in x.parent.parts]
            yield f"{part} > {tag}", cost + box.parts[tag] + PLAIN, 2, children


def _looseness(box: Box, height: int) -> float:
    wraps_only_the_link = box.links == 1 and not box.prose
    return min(height * (_WRAPPER_LOOSENESS if wraps_only_the_link else _BOX_LOOSENESS), LOOSEST)


def _markup_clauses(measures: Measures, model: Link) -> Iterator[Clause]:
    element = model.box.element
    for part, cost in model.box.parts.items():
        if part != "a":
            yield Clause(
                part.removeprefix("a"), _OWN, cost, 0, _links_within(measures.by_part[part])
            )
    for tag in sorted({inner.name for inner in elements_in(element)} & {*HEADINGS, "time"}):
        holders = frozenset(x.position for x in measures.links if _holds(x, tag))
        yield Clause(f":has({tag})", _OWN, VAGUE, 0, holders)
    if model.box.parent and model.box.parent.links == 2:  # a headline and the mark beside it
        firsts = frozenset(x.position for x in measures.links if _is_first(x))
        others = frozenset(range(len(measures.links))) - firsts
        css = ":first-of-type" if _is_first(model) else ":not(:first-of-type)"
        yield Clause(css, _OWN, COSMETIC + PLAIN, LOOSEST, firsts if _is_first(model) else others)
    if not element.has_attr("class"):
        plain = frozenset(x.position for x in measures.links if not x.box.element.has_attr("class"))
        yield Clause(":not([class])", _OWN, COSMETIC + PLAIN, LOOSEST, plain)


def _address_clauses(measures: Measures, model: Link) -> Iterator[Clause]:
    hrefs = [attribute(link.box.element, "href") for link in measures.links]
    own = hrefs[model.position]
    for mark in _ADDRESS_MARK.findall(own)[:_MARKS_TRIED]:
        holders = frozenset(position for position, href in enumerate(hrefs) if mark in href)
        yield Clause(f'[href*="{mark}"]', _OWN, COSMETIC, VAGUE, holders)
    if own.startswith("/"):
        local = frozenset(position for position, href in enumerate(hrefs) if href.startswith("/"))
        yield Clause('[href^="/"]', _OWN, COSMETIC + PLAIN, LOOSEST, local)
    for mark in _INDEX_MARKS:
        if mark not in own:
            others = frozenset(position for position, href in enumerate(hrefs) if mark not in href)
            yield Clause(f':not([href*="{mark}"])', _OWN, COSMETIC + PLAIN, LOOSEST, others)


def _is_first(link: Link) -> bool:
    return all(getattr(node, "name", "") != "a" for node in link.box.element.previous_siblings)


def _holds(link: Link, tag: str) -> bool:
    return any(inner.name == tag for inner in elements_in(link.box.element))


def _links_within(boxes: Sequence[Box]) -> frozenset[int]:
    positions: list[int] = []
    for box in boxes:
        start = max(box.first_link, positions[-1] + 1 if positions else 0)
        positions += range(start, box.first_link + box.links)
    return frozenset(positions)
