"""Writes the shortest stable selector that finds given lists of links."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from collection.extraction.listings.clauses import LOOSEST, Clause, clauses_for
from collection.extraction.listings.markup import page_key
from collection.extraction.listings.measures import Link, Measures
from collection.extraction.listings.reader import links_of

_MOST_CLAUSES = 3
_MOST_ALTERNATIVES = 3
_DRAFTS_KEPT = 6
_CARD_LEVELS = 4
_TOO_LOOSE = 3.0

# A draft's merit is its F1, less these.
_INEXACT_PENALTY = 0.06
_REPEAT_PENALTY = 0.008  # for also matching "Read more" and other second links to the same posts
_COST_PENALTY = 0.005


@dataclass(frozen=True, slots=True)
class _Draft:
    clauses: tuple[Clause, ...]
    matches: frozenset[int]

    @property
    def looseness(self) -> float:
        return min((clause.looseness for clause in self.clauses), default=LOOSEST * 2)

    @property
    def cost(self) -> float:
        return self.looseness + sum(clause.cost for clause in self.clauses)

    def __str__(self) -> str:
        outermost_first = sorted(self.clauses, key=lambda clause: -clause.levels.start)
        scopes = [clause.css for clause in outermost_first if clause.levels]
        tests = "".join(clause.css for clause in outermost_first if not clause.levels)
        return " ".join([*scopes, f"a{tests}"])


def build_selector(measures: Measures, lists: Sequence[Sequence[Link]]) -> str:
    """A selector for the first list, and for the others as far as that lets no stray link in."""
    wanted = [link for links in lists for link in links]
    posts = {link.post for link in wanted}
    strays = frozenset(link.position for link in measures.links if link.post not in posts)
    whole = _best_draft(measures, wanted, strays)
    is_exact = _posts(measures, [whole]) == posts
    if len(lists) == 1:
        return str(whole) if is_exact else _card_selector(measures, wanted) or str(whole)
    if is_exact and whole.looseness < _TOO_LOOSE:
        return str(whole)
    drafts = _alternatives(measures, lists, strays)
    is_exact_pair = len(drafts) <= 2 and _posts(measures, drafts) == posts
    return ", ".join(map(str, [whole] if is_exact and not is_exact_pair else drafts))


def _alternatives(
    measures: Measures, lists: Sequence[Sequence[Link]], strays: frozenset[int]
) -> list[_Draft]:
    """A draft for the main list, then for all the rest at once, else for one list at a time."""
    main, *others = lists
    drafts = [_best_draft(measures, main, strays)]
    rest = [link for links in others for link in links]
    for links in (rest, *others[:_MOST_ALTERNATIVES]):
        found = _posts(measures, drafts)
        if len(drafts) < _MOST_ALTERNATIVES and (
            missing := [x for x in links if x.post not in found]
        ):
            draft = _best_draft(measures, missing, strays)
            if draft.matches.isdisjoint(strays):
                drafts.append(draft)
    return drafts


def _best_draft(measures: Measures, links: Sequence[Link], strays: frozenset[int]) -> _Draft:
    """A beam search, adding one clause at a time."""
    wanted = frozenset(link.position for link in links)

    def merit(draft: _Draft) -> float:
        hits, wrong = len(draft.matches & wanted), len(draft.matches & strays)
        f1 = 2 * hits / (len(wanted) + hits + wrong)
        repeats = len(draft.matches) > hits + wrong
        return (
            f1
            - _INEXACT_PENALTY * (f1 < 1)
            - _REPEAT_PENALTY * repeats
            - _COST_PENALTY * draft.cost
        )

    model = links[min(1, len(links) - 1)]  # the first post's markup is often special
    clauses = [c for c in clauses_for(measures, model) if len(c.matches & wanted) * 2 > len(wanted)]
    best = _Draft((), frozenset(range(len(measures.links))))
    drafts = [best]
    for _ in range(_MOST_CLAUSES):
        longer = (
            _Draft((*draft.clauses, clause), draft.matches & clause.matches)
            for draft in drafts
            for clause in clauses
            if not any(level in used.levels for used in draft.clauses for level in clause.levels)
        )
        distinct: dict[frozenset[int], _Draft] = {}
        for draft in sorted(longer, key=merit, reverse=True):
            distinct.setdefault(draft.matches, draft)
        drafts = list(distinct.values())[:_DRAFTS_KEPT]
        best = max([best, *drafts], key=merit)
    return best


def _card_selector(measures: Measures, links: Sequence[Link]) -> str:
    """When no selector tells the link from its neighbours, the reader can, given the card."""
    posts = {link.post for link in links}
    page = measures.page
    for box in islice(links[-1].box.ancestors(), _CARD_LEVELS):
        for part in sorted(box.parts, key=box.parts.__getitem__):
            cards = [card.element for card in measures.by_part[part] if card.links]
            if len(cards) != len(posts) or len(posts) == 1:
                continue
            if {page_key(page.target(link)) for link in links_of(page, cards)} == posts:
                return part
    return ""


def _posts(measures: Measures, drafts: Sequence[_Draft]) -> set[str]:
    return {measures.links[position].post for draft in drafts for position in draft.matches}
