"""Takes a step back. Its revisions stay, marked as undone."""

from collections.abc import Collection
from itertools import batched
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from processing.models import Article
from processing.models.revision import Action, Revision
from processing.review.decisions import Conflict
from processing.review.locking import STORIES_AT_ONCE, lock
from processing.review.revisions import Values, analysis_of, put_in_force, standing_revisions


def undo(step: UUID, user: User) -> list[Article]:
    """Brings back what stood before the user's step, and returns the articles, originals first.

    What has been changed since stays as it is. Raises Conflict if that is everything.
    """
    revisions = Revision.objects.filter(step=step, made_by=user.get_username(), undone_at=None)
    stories = set(revisions.values_list("article__story", flat=True))
    undone = [
        revision for batch in batched(stories, STORIES_AT_ONCE) for revision in _undo(step, batch)
    ]
    if not undone:
        raise Conflict(None)
    return [revision.article for revision in sorted(undone, key=lambda each: each.inherited)]


@transaction.atomic
def _undo(step: UUID, stories: Collection[UUID]) -> list[Revision]:
    copies = lock(stories)
    standing = standing_revisions([copy.pk for copy in copies])
    undone = []
    for copy in copies:
        if standing[copy.pk] and standing[copy.pk][-1].step == step:
            undone.append(standing[copy.pk].pop())
            undone[-1].article = copy
    if undone and (former_story := undone[0].former_story):
        if len(undone) < len(copies):  # the sides have gone their own ways
            return []
        Article.objects.filter(story__in=stories).update(story=former_story)
        for copy in copies:
            copy.story = former_story
    now = timezone.now()
    Revision.objects.filter(pk__in=[revision.pk for revision in undone]).update(undone_at=now)

    def earlier(article: Article) -> Values:
        if not standing[article.pk]:
            return {}
        version, current = standing[article.pk][-1].version, analysis_of(article)
        # A verdict that comes back is news to a program that polls by `saved_at`.
        unmoved = current and current.saved_at == version["saved_at"]
        return version if unmoved else version | {"saved_at": now}

    put_in_force(Action.UNDO, {each.article: earlier(each.article) for each in undone})
    return undone
