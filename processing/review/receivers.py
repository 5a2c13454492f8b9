"""Keeps analyses and revisions in step when something other than a decision changes them."""

from collections.abc import Sequence
from copy import copy as shallow_copy
from itertools import batched
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from processing.db.bulk import insert_objects
from processing.ingest.signals import copy_strayed, late_copies_stored
from processing.models import Article
from processing.models.analysis import Version, written_directly
from processing.models.revision import Action
from processing.review.locking import STORIES_AT_ONCE, by_story, lock
from processing.review.revisions import (
    Step,
    analysis_of,
    follow_up,
    put_in_force,
    standing_revisions,
    unreported,
)
from processing.review.signals import Change
from processing.review.splitting import split


@receiver(late_copies_stored)
@transaction.atomic(savepoint=False)
def cover_late_copies(articles: Sequence[Article], **kwargs: Any) -> None:
    """Gives freshly stored articles their story's revisions, so that undo covers them too."""
    copies = lock({article.story for article in articles})
    standing = standing_revisions([copy.pk for copy in copies])
    revisions, versions = [], {}
    for story in by_story(copies).values():
        if not (elders := [copy for copy in story if standing[copy.pk]]):
            continue
        elder = max(elders, key=lambda copy: _precedence(standing[copy.pk][-1]))
        for late in (copy for copy in story if copy in articles and not standing[copy.pk]):
            for revision in map(shallow_copy, standing[elder.pk]):
                revision.pk, revision.article, revision.inherited = None, late, True
                revisions.append(revision)
            versions[late] = (analysis_of(elder) or revisions[-1]).version | {"inherited": True}
    insert_objects(revisions)
    put_in_force(Action.INHERIT, versions)
    for article in articles:
        if article in versions and (analysis := analysis_of(copies[copies.index(article)])):
            article.analysis, article.awaiting = analysis, False


@receiver(copy_strayed)
def split_off_stray(article: Article, **kwargs: Any) -> None:
    """Or a decision on the story would hide an article that nobody has seen."""
    split(article, user=None)


@receiver(written_directly)
def record_direct_writes(article_ids: Sequence[UUID], **kwargs: Any) -> None:
    """Users' own code may save or delete an Analysis as it would any other model."""
    for batch in batched(article_ids, STORIES_AT_ONCE):
        step, standing = Step(Action.CODE), standing_revisions(batch)
        revisions, changes = [], []
        for article in (
            Article.objects.filter(pk__in=batch).select_related("analysis").defer("content")
        ):
            last = next(reversed(standing[article.pk]), None)
            before, after = last if last and last.verdict else None, analysis_of(article)
            if _substance(before) == _substance(after):
                continue
            if before and after:
                after.decision, after.changed_at = step.id, timezone.now()
                if before.verdict != after.verdict and before.saved_at >= after.saved_at:
                    after.saved_at = after.changed_at
                unreported().bulk_update([after], ["decision", "saved_at", "changed_at"])
            revisions.append(step.revision(article, after.version if after else {}))
            changes.append(Change(article.pk, before, after))
        insert_objects(revisions)
        follow_up(Action.CODE, changes)


def _precedence(version: Version) -> tuple[Any, ...]:
    """An analysis goes before none, a person's before a model's, and then the newest."""
    return bool(version.verdict), not version.to_check, version.saved_at


def _substance(version: Version | None) -> dict[str, Any] | None:
    return version.version | {"decision": None, "saved_at": None} if version else None
