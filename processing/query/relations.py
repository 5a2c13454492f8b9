"""Filters articles by other tables, in a form that leaves the database one good plan.

One table leads: its rows are read through its index. The others are asked about each of those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from processing.models import Article
from processing.query.values import Day, period

FEW_ROWS = 10_000  # sorting so many takes no longer than a page may


@dataclass(frozen=True, eq=False)
class Relation:
    """Rows of which an article must have one."""

    model: Any
    name: str  # as Article knows it
    values: Sequence[tuple[str, object]]
    saved: tuple[Day, Day] = (None, None)
    is_dated: bool = True  # whether it has the article's `scraped_at`
    may_repeat: bool = False  # whether an article can have two such rows

    def condition(self, path: str = "") -> Q:
        equal = Q((f"{path}article__isnull", False), *((path + f, v) for f, v in self.values))
        return equal & period(f"{path}saved_at", *self.saved)

    @property
    def rows(self) -> QuerySet[Any]:
        return self.model.objects.filter(self.condition())  # type: ignore[no-any-return]

    @cached_property
    def is_small(self) -> bool:
        return not self.rows[FEW_ROWS:].exists()


def joined(
    articles: QuerySet[Article], relations: Sequence[Relation], leader: Relation | None
) -> QuerySet[Article]:
    """The articles that have all the relations, with the aliases `collected` and `tie`."""
    collected, tie = "scraped_at", "id"
    if leader and leader.is_dated and not leader.may_repeat:
        articles = articles.filter(leader.condition(f"{leader.name}__"))
        collected, tie = f"{leader.name}__scraped_at", f"{leader.name}__article_id"
    elif leader:
        articles = articles.filter(pk__in=leader.rows.values("article"))
    others = (each.rows.filter(article=OuterRef("tie")) for each in relations if each is not leader)
    return articles.alias(collected=F(collected), tie=F(tie)).filter(*map(Exists, others))
