"""Walks a filtered list of articles in one of the orders."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextChoices

from processing.db.hints import exists_row_by_row
from processing.models import Article
from processing.models.ranking import Score, WalkStep
from processing.query.by_rank import ByRank, Seen, cursor_at
from processing.query.by_time import ByTime, Part, to_the
from processing.query.cursor import BAD_CURSOR, Cursor
from processing.query.filters import ArticleFilter
from processing.query.values import choice
from processing.search import best, newest_matches

__all__ = ["BAD_CURSOR", "BEST", "CHANGED", "DEEPEST_RANK", "Cursor", "Order", "Walk"]

BEST = "best"  # a search's own order
# Analysed articles, as their analyses were written. Writers take turns, so whatever is written
# later comes after every cursor given out so far, even if it bears an earlier `saved_at`.
CHANGED = "changed"
DEEPEST_RANK = 1000  # where pages go by rank and not by cursor, deeper ones cost more and more
IDS_AT_ONCE = 5000
MANY_MATCHES = 1000  # with more, reading the likeliest articles is faster than listing the matches

_BY_COLLECTION = [
    Part("u", Q(collected__isnull=True), ("tie",)),
    Part("", Q(collected__isnull=False), ("collected", "tie")),
]
_DECIDED = Part("d", Q(analysis__isnull=False), ("analysis__saved_at", "analysis__article_id"))
_CHANGED = Part("c", Q(analysis__isnull=False), ("analysis__changed_at", "analysis__article_id"))
_UNDECIDED = [
    Part(letter, part.condition & Q(awaiting=True), part.key)
    for letter, part in zip("vw", _BY_COLLECTION, strict=True)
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
    order: str  # an Order, BEST or CHANGED
    articles: QuerySet[Article] = field(default_factory=Article.objects.all)
    once_per_story: bool = False  # the first of its copies that passes the filter stands for it

    @cached_property
    def listed(self) -> QuerySet[Article]:
        """The list's articles, in no order."""
        return self._folded(self.wanted.apply(self.articles, by_decision=self._by_decision))

    def places(self, after: Cursor | None, limit: int, backwards: bool = False) -> list[Cursor]:
        """The nearest comes first. A ranked list cannot be read backwards from its end."""
        return self._pager.places(after, limit, backwards)

    def count(self, most: int) -> int:
        """How long the list is. Counting stops at `most`."""
        if self.wanted.words:
            stories = self._folded(self._unsearched)
            return len(newest_matches(stories, self.wanted.words, most, within=self._unsearched))
        return self.listed.values("pk")[:most].count()

    def rest(self, after: Cursor) -> QuerySet[Article]:
        """All that follows the cursor, whether shown yet or not."""
        return self.listed.filter(self._pager.beyond(after))

    def cursor_of(self, pk: UUID, near: Cursor | None = None) -> Cursor | None:
        """Where an article stands or would stand. A ranked list needs another of its cursors."""
        if isinstance(self._pager, ByTime):
            return self._pager.cursor_of(ArticleFilter().apply(Article.objects.filter(pk=pk)))
        if not (near and near.walk):
            return None
        step = WalkStep.objects.filter(walk=near.walk, article_id=pk).first()
        return cursor_at(step) if step else None

    def ids(self) -> Iterator[UUID]:
        """The whole list, without a transaction or a cursor that stays open in the database."""
        if self._order == Order.LIKELY:  # read at once, as the scores change
            score = Subquery(self._scores.filter(article=OuterRef("pk")).values("value"))
            ranked = self.listed.order_by(score.desc(nulls_last=True), "scraped_at", "pk")
            yield from ranked.values_list("pk", flat=True)
            return
        size = IDS_AT_ONCE * (20 if self.wanted.words else 1)  # each page runs the search again
        pager = replace(self._by_time, shortcut=None)
        page = pager.places(None, size)
        while page:
            yield from (cursor.pk for cursor in page)
            page = pager.places(page[-1], size) if len(page) == size else []

    @cached_property
    def _order(self) -> str:
        if self.order == BEST and not self.wanted.words:
            raise ValidationError(f"The order “{BEST}” needs a search.")
        return (
            self.order if self.order in (BEST, CHANGED) else choice(Order, self.order, "an order")
        )

    @property
    def _by_decision(self) -> bool:
        return self._order in (Order.DECIDED, CHANGED)

    @cached_property
    def _pager(self) -> ByTime | ByRank:
        if self._order in (Order.LIKELY, BEST):
            return ByRank(self._one_by_one, self._best if self._order == BEST else self._likeliest)
        return self._by_time

    @property
    def _by_time(self) -> ByTime:
        parts = [_CHANGED] if self._order == CHANGED else _BY_COLLECTION
        if self._order == Order.DECIDED:
            parts = [_DECIDED] if self.wanted.needs_analysis else [_DECIDED, *_UNDECIDED]
        shortcut = (self._unsearched, self._one_by_one) if self.wanted.words else None
        return ByTime(self.listed, parts, self._order == Order.NEWEST, shortcut)

    @cached_property
    def _unsearched(self) -> QuerySet[Article]:
        return replace(self.wanted, search=None).apply(self.articles, by_decision=self._by_decision)

    @cached_property
    def _passing(self) -> QuerySet[Article]:
        return self.wanted.apply(self.articles, one_by_one=True)

    @cached_property
    def _one_by_one(self) -> QuerySet[Article]:
        """`listed`, for asking about a few articles."""
        return self._folded(self._passing)

    @property
    def _scores(self) -> QuerySet[Score]:
        return Score.objects.filter(scope=self.wanted.scope)

    def _folded(self, articles: QuerySet[Article]) -> QuerySet[Article]:
        if not self.once_per_story:
            return articles
        # Given the filter directly, SQLite would look for copies among a whole topic or source.
        passes = Exists(self._passing.filter(pk=OuterRef("pk")))
        is_earlier = to_the("lt", ("scraped_at", "id"), OuterRef("scraped_at"), OuterRef("pk"))
        copies = Article.objects.filter(is_earlier, passes, story=OuterRef("story"))
        return articles.filter(~Exists(copies))

    def _best(self, seen: Seen, count: int) -> list[UUID]:
        unseen = self._folded(self._unsearched).exclude(pk__in=seen)
        return best(unseen, self.wanted.words, limit=count, within=self._unsearched)

    def _likeliest(self, seen: Seen, count: int) -> list[UUID]:
        scores = self._scores.filter(awaiting=True) if self.wanted.is_queue else self._scores
        listed = self._one_by_one
        if self.wanted.words:
            entries = newest_matches(self._unsearched, self.wanted.words, MANY_MATCHES)
            if len(entries) < MANY_MATCHES:
                listed = self._folded(self._unsearched.filter(search_entry__in=entries))
        # A whole queue has nearly all that are scored, so its first scores give the page.
        exists = exists_row_by_row if self.wanted.is_whole_queue else Exists
        is_listed = exists(listed.filter(pk=OuterRef("article_id")))
        unseen = scores.filter(is_listed).exclude(article__in=seen).order_by("-value", "article")
        chosen = list(unseen.values_list("article", flat=True)[:count])
        others = ByTime(listed.exclude(pk__in=seen).exclude(pk__in=chosen), _BY_COLLECTION)
        return chosen + [cursor.pk for cursor in others.places(None, count - len(chosen))]
