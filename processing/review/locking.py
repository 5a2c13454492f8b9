"""Makes those who decide on a story take turns."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from processing.models import Article
from processing.models.analysis import take_writing_turn

STORIES_AT_ONCE = 500


def stories_of(article_ids: Collection[UUID]) -> QuerySet[Article, Any]:
    return Article.objects.filter(pk__among=article_ids).values("story")


def lock(stories: Collection[UUID] | QuerySet[Any, Any]) -> list[Article]:
    """The stories' copies with their analyses, held until the transaction ends."""
    take_writing_turn()
    copies = Article.objects.filter(story__in=stories).order_by("pk")
    copies = copies.select_for_update(of=["self"], no_key=True)  # against being deleted meanwhile
    return list(copies.select_related("analysis").defer("content", "metadata", "authors"))


def lock_story_of(article: Article) -> tuple[Article, list[Article]]:
    """The article as it is now, for it may have been split off since, and all its copies."""
    copies = lock(stories_of([article.pk]))
    if article not in copies:
        raise Article.DoesNotExist("The article has been deleted.")
    return copies[copies.index(article)], copies


def by_story(copies: Iterable[Article]) -> defaultdict[UUID, list[Article]]:
    stories = defaultdict(list)
    for copy in copies:
        stories[copy.story].append(copy)
    return stories
