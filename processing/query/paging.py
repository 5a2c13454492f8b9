"""Walks a filtered list of articles in one of the orders."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextChoices

from processing.models import Article
from processing.models.ranking import Score, WalkStep
from processing.query.by_score import ByScore, cursor_at
from processing.query.by_time import ByTime, Part, to_the
from processing.query.cursor import BAD_CURSOR, Cursor
from processing.query.filters import ArticleFilter
from processing.query.values import choice

__all__ = ["BAD_CURSOR", "DEEPEST_RANK", "Cursor", "Order", "Walk"]

DEEPEST_RANK = 1000  # a search's pages have no cursor, and cost more the deeper they go
IDS_AT_ONCE = 5000

_UNDATED = Part("u", Q(collected__isnull=True), ("tie",))
_COLLECTED = Part("", Q(collected__isnull=False), ("collected", "tie"))
_DECIDED = Part("d", Q(analysis__isnull=False), ("analysis__saved_at", "analysis__article_id"))
_UNDECIDED = [
    replace(part, letter=letter, condition=part.condition & Q(awaiting=True))
    for letter, part in (("v", _UNDATED), ("w", _COLLECTED))
]


class Order(TextChoices):
    LIKELY = "likely", "Likeliest first"
    DECIDED = "decided", "Earliest decision first"
    NEWEST = "newest", "Newest first"
    OLDEST = "oldest", "Oldest first"


@dataclass(frozen=True)
class Walk:
    """Articles that lack a score or a decision come last in those orders, oldest first.

    Raises ValidationError for a filter, an order or a cursor that means nothing.
    """

    wanted: ArticleFilter
    order: str
    articles: QuerySet[Article] = field(default_factory=Article.objects.all)
    once_per_story: bool = False  # the first of its copies that passes the filter stands for it

    @cached_property
    def listed(self) -> QuerySet[Article]:
        """The list's articles, in no order."""
        articles = self.wanted.apply(self.articles)
        if not self.once_per_story:
            return articles
        # Given the filter directly, SQLite would look for copies among a whole topic or source.
        passes = Exists(articles.filter(pk=OuterRef("pk")))
        copies = Article.objects.filter(earlier_than_outer(), passes, story=OuterRef("story"))
        return articles.filter(~Exists(copies))

    def places(self, after: Cursor | None, limit: int, backwards: bool = False) -> list[Cursor]:
        """The nearest comes first. A ranked list cannot be read backwards from its end."""
        return self._pager.places(after, limit, backwards)

    def rest(self, after: Cursor) -> QuerySet[Article]:
        """All that follows the cursor, whether shown yet or not."""
        return self._pager.rest(after)

    def cursor_of(self, pk: UUID, near: Cursor | None = None) -> Cursor | None:
        """Where an article stands or would stand. A ranked list needs another of its cursors."""
        if isinstance(self._pager, ByTime):
            return self._pager.cursor_of(ArticleFilter().apply(Article.objects.filter(pk=pk)))
        step = near and WalkStep.objects.filter(walk=near.walk, article_id=pk).first()
        return cursor_at(step) if step else None

    def ids(self) -> Iterator[UUID]:
        """The whole list, without a transaction or a cursor that stays open in the database."""
        if isinstance(self._pager, ByScore):  # read at once, as the scores change
            score = Subquery(self._scores.filter(article=OuterRef("pk")).values("value"))
            ranked = self.listed.order_by(score.desc(nulls_last=True), "scraped_at", "pk")
            yield from ranked.values_list("pk", flat=True)
            return
        page = self.places(None, IDS_AT_ONCE)
        while page:
            yield from (cursor.pk for cursor in page)
            page = self.places(page[-1], IDS_AT_ONCE) if len(page) == IDS_AT_ONCE else []

    @property
    def _scores(self) -> QuerySet[Score]:
        return Score.objects.filter(scope=self.wanted.scope)

    @cached_property
    def _pager(self) -> ByTime | ByScore:
        order = choice(Order, self.order, "an order")
        if order == Order.LIKELY:
            scores = self._scores.filter(awaiting=True) if self.wanted.is_queue else self._scores
            return ByScore(self.listed, scores, _oldest)
        if order == Order.DECIDED:
            return ByTime(
                self.listed, [_DECIDED, *([] if self.wanted.needs_analysis else _UNDECIDED)]
            )
        return ByTime(self.listed, [_UNDATED, _COLLECTED], latest_first=order == Order.NEWEST)


def _oldest(articles: QuerySet[Article], limit: int) -> list[Cursor]:
    return ByTime(articles, [_UNDATED, _COLLECTED]).places(None, limit, backwards=False)


def earlier_than_outer() -> Q:
    """For a subquery: collected before the outer query's article."""
    return to_the("lt", ("scraped_at", "id"), OuterRef("scraped_at"), OuterRef("pk"))


def in_order(
    articles: QuerySet[Article],
    status: str | None,
    *,
    newest_first: bool,
    after: Cursor | None = None,
) -> QuerySet[Article]:
    key = ("scraped_at", "id")
    sign, side = ("-", "lt") if newest_first else ("", "gt")
    if after and after.time:
        articles = articles.filter(to_the(side, key, after.time, after.pk))
    return articles.order_by(*(sign + field for field in key))


def first_cursors(articles: QuerySet[Article], limit: int) -> list[Cursor]:
    return [Cursor(*row) for row in articles.values_list("pk", "scraped_at")[:limit]]
