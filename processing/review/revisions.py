"""The only code that writes an Analysis: it records a revision, and puts it in force."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy as shallow_copy
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from processing.db.bulk import insert_objects
from processing.db.instances import instance
from processing.ingest.announcements import announce_analyses
from processing.models import Analysis, Article
from processing.models.analysis import VERSION_FIELDS
from processing.models.revision import Action, Revision
from processing.review import tags
from processing.review.signals import Change, analyses_changed
from processing.search import catch_up

type Values = dict[str, Any]  # of a Version's fields; with no verdict, there is no analysis


@dataclass(frozen=True, slots=True)
class Step:
    """One act, which may change many articles."""

    action: Action
    made_by: str = ""
    id: UUID = field(default_factory=uuid4)

    def revision(self, article: Article, values: Values) -> Revision:
        own = {"step": self.id, "action": self.action, "made_by": self.made_by, "decision": self.id}
        revision = instance(Revision, own | values)
        revision.article = article
        return revision

    def cover(self, original: Article, copies: Sequence[Article], values: Values) -> list[Revision]:
        """The same for each copy of a story, noting the one on which it was decided."""
        return [self.revision(copy, values | {"inherited": copy != original}) for copy in copies]

    def save(self, revisions: Sequence[Revision]) -> None:
        insert_objects(revisions)
        put_in_force(self.action, {revision.article: revision.version for revision in revisions})


def analysis_of(article: Article) -> Analysis | None:
    return getattr(article, "analysis", None)


def standing_revisions(article_ids: Collection[UUID]) -> defaultdict[UUID, list[Revision]]:
    """Each article's revisions that are not undone, oldest first."""
    standing = defaultdict(list)
    revisions = Revision.objects.filter(article__among=article_ids, undone_at=None)
    for revision in revisions.order_by("pk"):
        standing[revision.article_id].append(revision)
    return standing


def put_in_force(action: Action, versions: Mapping[Article, Values]) -> None:
    """Makes the analyses of locked articles say this."""
    changes, saved, removed = [], [], []
    for article, values in versions.items():
        before = analysis_of(article)
        if not values.get("verdict"):
            removed.append(article.pk)
            changes += [Change(article.pk, before, None)] if before else []
        elif not before or before.version != values:
            after = shallow_copy(before) or _blank_analysis(article)
            for name, value in values.items():
                setattr(after, name, value)
            article.analysis, article.awaiting = after, False
            saved.append(after)
            changes.append(Change(article.pk, before, after))
    unreported().filter(article__among=removed).delete()
    _upsert(saved)
    follow_up(action, changes)


def _blank_analysis(article: Article) -> Analysis:
    analysis = instance(Analysis, {})
    analysis.article = article
    return analysis.completed()


def _upsert(analyses: Sequence[Analysis]) -> None:
    now = timezone.now()
    for analysis in analyses:
        analysis.changed_at = now
    insert_objects(analyses, unique=["article"], update=[*VERSION_FIELDS, "changed_at"])
    new = {analysis.article_id: analysis for analysis in analyses if analysis.pk is None}
    for article_id, pk in unreported().filter(article__among=new).values_list("article", "pk"):
        new[article_id].pk = pk


def unreported() -> QuerySet[Analysis]:
    """Writes through `Analysis.objects` would be taken for those of users' own code."""
    return QuerySet(Analysis)


def follow_up(action: Action, changes: Sequence[Change]) -> None:
    """Brings along all that depends on the analyses, and tells whoever listens."""
    if not changes:
        return
    arrived = [change.article_id for change in changes if not change.before]
    left = [change.article_id for change in changes if not change.after]
    Article.objects.filter(pk__among=arrived).update(awaiting=False)
    Article.objects.filter(pk__among=left).update(awaiting=True)
    tags.index(changes)
    analyses_changed.send(Analysis, action=action, changes=changes)
    transaction.on_commit(catch_up, robust=True)
    announce_analyses([change.after for change in changes if isinstance(change.after, Analysis)])
