"""Writes the shortest lasting selector that finds a given set of links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from collection.extraction.listings.hooks import COSMETIC, PLAIN, VAGUE
from collection.extraction.listings.markup import HEADINGS, attribute
from collection.extraction.listings.outline import Box, Link, Outline

_MOST_CLAUSES = 3
_MOST_PARTS = 3
_DRAFTS_KEPT = 6
_ANCESTORS_TRIED = 14
_COST_WEIGHT = 0.01
_INEXACT_PENALTY = 0.06
_ECHO_PENALTY = 0.012  # for also matching "Read more" and other second links to the same posts
_ADDRESS_MARKS = re.compile(
    r"/[a-z_-]+/|/20(?=\d\d)|[?&][a-z_]+=|[a-z_]+\.(?:aspx|php|cfm)|\.html", re.I
)


@dataclass(frozen=True, slots=True)
class _Clause:
    """One condition on a link: an ancestor `height` levels up, or at 0 a test of the link."""

    css: str
    height: int
    cost: float
    matches: frozenset[int]


@dataclass(frozen=True, slots=True)
class _Draft:
    clauses: tuple[_Clause, ...]
    matches: frozenset[int]

    def with_clause(self, clause: _Clause) -> "_Draft":
        return _Draft((*self.clauses, clause), self.matches & clause.matches)

    def __str__(self) -> str:
        outermost_first = sorted(self.clauses, key=lambda clause: -clause.height)
        scopes = [clause.css for clause in outermost_first if clause.height]
        tests = "".join(clause.css for clause in outermost_first if not clause.height)
        return " ".join([*scopes, f"a{tests}"])


def compose(outline: Outline, lists: Sequence[Sequence[Link]]) -> str:
    """A selector for the first list, and for the others as far as that lets no stray link in."""
    wanted = [link for links in lists for link in links]
    posts = {link.post for link in wanted}
    strays = frozenset(link.position for link in outline.links if link.post not in posts)

    def found_by(draft: _Draft) -> set[str]:
        return {outline.links[position].post for position in draft.matches}

    whole = _best_draft(outline, wanted, strays)
    if len(lists) == 1 or found_by(whole) == posts:
        return str(whole)
    parts = [_best_draft(outline, lists[0], strays)]
    for links in lists[1 : _MOST_PARTS * 2]:
        found = set().union(*map(found_by, parts))
        if len(parts) < _MOST_PARTS and any(link.post not in found for link in links):
            draft = _best_draft(outline, links, strays)
            parts += [draft] * draft.matches.isdisjoint(strays)
    return ", ".join(map(str, parts))


def _best_draft(outline: Outline, links: Sequence[Link], strays: frozenset[int]) -> _Draft:
    """A beam search, adding one clause at a time."""
    wanted = frozenset(link.position for link in links)

    def merit(draft: _Draft) -> float:
        hits, wrong = len(draft.matches & wanted), len(draft.matches & strays)
        accuracy = 2 * hits / (len(wanted) + hits + wrong)
        return (
            accuracy
            - _INEXACT_PENALTY * (accuracy < 1)
            - _ECHO_PENALTY * (len(draft.matches) > hits + wrong)
            - _COST_WEIGHT * (sum(clause.cost for clause in draft.clauses) or COSMETIC * 2)
        )

    model = links[min(1, len(links) - 1)]  # the first post's markup is often special
    clauses = [*_ancestor_clauses(outline, model), *_link_clauses(outline, model)]
    best = _Draft((), frozenset(range(len(outline.links))))
    drafts = [best]
    for _ in range(_MOST_CLAUSES):
        longer = (
            draft.with_clause(clause)
            for draft in drafts
            for clause in clauses
            if not draft.matches <= clause.matches or not draft.clauses
            if not any(clause.height == used.height > 0 for used in draft.clauses)
        )
        distinct: dict[frozenset[int], _Draft] = {}
        for draft in sorted(longer, key=merit, reverse=True):
            distinct.setdefault(draft.matches, draft)
        drafts = list(distinct.values())[:_DRAFTS_KEPT]
        best = max([best, *drafts], key=merit)
    return best


def _ancestor_clauses(outline: Outline, model: Link) -> Iterator[_Clause]:
    seen = set()
    for height, box in enumerate(islice(_ancestors(model.box), _ANCESTORS_TRIED), start=1):
        for hook, cost in box.hooks.items():
            if height == 1:
                children = (
                    link
                    for link in outline.links
                    if link.box.parent and hook in link.box.parent.hooks
                )
                yield _Clause(
                    f"{hook} >", 1, cost + 0.3, frozenset(link.position for link in children)
                )
            if hook not in seen:
                seen.add(hook)
                yield _Clause(
                    hook, height, cost + 0.05 * height, _links_within(outline.by_hook[hook])
                )


def _link_clauses(outline: Outline, model: Link) -> Iterator[_Clause]:
    links = outline.links
    for hook, cost in model.box.hooks.items():
        if hook != "a":
            yield _Clause(hook[1:], 0, cost, _links_within(outline.by_hook[hook]))
    for tag in {inner.name for inner in model.box.element.find_all([*HEADINGS, "time"])}:
        holders = (link.position for link in links if link.box.element.find(tag))
        yield _Clause(f":has({tag})", 0, VAGUE, frozenset(holders))
    hrefs = [attribute(link.box.element, "href") for link in links]
    for mark in dict.fromkeys(_ADDRESS_MARKS.findall(hrefs[model.position])[:3]):
        holders = (position for position, href in enumerate(hrefs) if mark in href)
        yield _Clause(f'[href*="{mark}"]', 0, COSMETIC, frozenset(holders))
    for mark in ("/tag", "/categor", "/author", "/page/", "/topic", "//"):
        if mark not in hrefs[model.position]:
            others = (position for position, href in enumerate(hrefs) if mark not in href)
            yield _Clause(f':not([href*="{mark}"])', 0, COSMETIC + PLAIN, frozenset(others))
    if not model.box.element.has_attr("class"):
        plain = (link.position for link in links if not link.box.element.has_attr("class"))
        yield _Clause(":not([class])", 0, COSMETIC + PLAIN, frozenset(plain))


def _ancestors(box: Box) -> Iterator[Box]:
    while box.parent and box.parent.element.name != "html":
        box = box.parent
        yield box


def _links_within(boxes: Sequence[Box]) -> frozenset[int]:
    positions: list[int] = []
    for box in boxes:
        start = max(box.first_link, positions[-1] + 1 if positions else 0)
        positions += range(start, box.first_link + box.links)
    return frozenset(positions)
