"""Takes a copy out of its story."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from processing.models import Article
from processing.models.revision import Action, Revision
from processing.review.locking import lock_story_of
from processing.review.revisions import Step, analysis_of, standing_revisions
from processing.stories import detach


@transaction.atomic
def split(article: Article, user: User | None) -> UUID | None:
    """Makes the article a story of its own, and returns the step. None if it is one already.

    The analysis stays on the side where it was written. The other side gets back the last one
    that was written there, or returns to the queue.
    """
    parted, copies = lock_story_of(article)
    if len(copies) < 2:
        return None
    step = Step(Action.SPLIT, user.get_username() if user else "")
    losing = []
    if current := analysis_of(parted):
        side = [parted] if current.inherited else [copy for copy in copies if copy != parted]
        losing = [c for c in side if (own := analysis_of(c)) and own.decision == current.decision]
    revisions = _fall_back(step, losing) + [
        step.revision(copy, kept.version if (kept := analysis_of(copy)) else {})
        for copy in copies
        if copy not in losing
    ]
    for revision in revisions:
        revision.former_story = parted.story
    detach(parted)
    step.save(revisions)
    return step.id


def _fall_back(step: Step, copies: list[Article]) -> list[Revision]:
    written_here = [
        revision
        for revisions in standing_revisions([copy.pk for copy in copies]).values()
        for revision in revisions
        if not revision.inherited and revision.action != Action.SPLIT
    ]
    if not written_here:
        return [step.revision(copy, {}) for copy in copies]
    last = max(written_here, key=lambda revision: revision.made_at)
    return step.cover(last.article, copies, last.version | {"saved_at": timezone.now()})
