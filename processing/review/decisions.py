"""The only code that writes an Analysis. One decision covers every copy of a story."""

import json
from collections.abc import Collection, Iterable, Sequence
from copy import copy as shallow_copy
from typing import Any
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from processing.db.batches import batches
from processing.ingest.signals import late_copies_stored
from processing.models import Analysis, Article, Verdict
from processing.review.findings import Findings
from processing.search import catch_up
from processing.stories import detach
from processing.text.cleaning import one_line

STORIES_AT_ONCE = 500

# What one version of an analysis consists of.
_VERSION = (
    *("verdict", "summary", "key_points", "tags", "user_id", "username", "model_name"),
    *("saved_at", "decision", "inherited"),
)


class Conflict(Exception):
    """The analysis is no longer the one that the caller saw. `current` is what stands now."""

    def __init__(self, current: Analysis | None) -> None:
        self.current = current
        super().__init__(
            f"{current.author or 'Someone'} has already marked this article as "
            f"{current.get_verdict_display().lower()}."
            if current
            else "That decision has since been changed or withdrawn."
        )


def may_decide(user: User, article: Article) -> bool:
    verb = "add" if article.awaiting else "change"
    return user.has_perm(f"processing.{verb}_analysis")


@transaction.atomic
def decide(
    article: Article, user: User, findings: Findings, *, seen: UUID | None = None
) -> Analysis:
    """Saves a person's analysis. `seen` is the `decision` of the one they mean to replace.

    Raises Conflict if another person's stands that they have not seen. A model's gives way.
    """
    copies, current = _lock_story_of(article, seen)
    drafted_by = current.model_name if current and current.decision == seen else ""
    version = findings.cleaned() | {"model_name": drafted_by} | _signed_by(user)
    return _cover(article, copies, version)


@transaction.atomic
def give_verdict(
    article: Article, user: User, verdict: str, *, seen: UUID | None = None
) -> Analysis:
    """Like `decide`, but whatever has been written about the article stays."""
    copies, current = _lock_story_of(article, seen)
    version = _version(current) if current else {}
    return _cover(article, copies, version | {"verdict": Verdict(verdict)} | _signed_by(user))


@transaction.atomic
def record_model_analysis(
    article: Article,
    findings: Findings,
    *,
    model_name: str,
    prompt_tokens: int = 0,
    completion_tokens: int = 0,
) -> Analysis | None:
    """Saves a model's analysis. None if the article has one by now, or was deleted."""
    bare = [copy for copy in _lock(_story_of(article)) if not hasattr(copy, "analysis")]
    if article not in bare:
        return None
    version = findings.cleaned() | {"model_name": one_line(model_name)[:200], "decision": uuid4()}
    tokens = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
    return _cover(article, bare, version, **tokens)


def dismiss(articles: QuerySet[Article], user: User) -> tuple[UUID, int]:
    """Dismisses those that no person has decided. Returns the decision, and how many stories."""
    version: dict[str, Any] = _signed_by(user) | {"verdict": Verdict.NOT_RELEVANT}
    undecided = articles.filter(Q(awaiting=True) | Q(analysis__unchecked=True))
    chosen = dict(undecided.order_by().values_list("story", "pk"))
    dismissed = 0
    for batch in batches(chosen, STORIES_AT_ONCE):
        with transaction.atomic():
            copies = _replaceable(_lock(batch))
            _save(_revised(c, version | {"inherited": c.pk != chosen[c.story]}) for c in copies)
        dismissed += len({copy.story for copy in copies})
    return version["decision"], dismissed


@transaction.atomic
def undo(decision: UUID, user: User) -> list[Analysis]:
    """Brings back what stood before the user's decision, and returns what was taken back."""
    written = Analysis.objects.filter(decision=decision)
    _lock(written.values("article__story"))
    undone = list(written.order_by("inherited"))
    if not undone or undone[0].user_id != user.pk:
        raise Conflict(None)
    _save(_restored(analysis) for analysis in undone if analysis.history)
    written.delete()
    return undone


@transaction.atomic
def withdraw(article: Article, *, seen: UUID) -> Analysis | None:
    """Sends the story back to the queue, and returns the analysis that it had."""
    _, current = _lock_story_of(article, seen)
    if current:
        Analysis.objects.filter(
            article__story__in=_story_of(article), decision=current.decision
        ).delete()
    return current


@transaction.atomic
def split(article: Article) -> None:
    """Makes the article a story of its own. A decision stays with the copy it was taken on."""
    copies = _lock(_story_of(article))
    if len(copies) < 2:
        return
    if current := _analysis_among(copies, article):
        unread = [article] if current.inherited else [copy for copy in copies if copy != article]
        Analysis.objects.filter(article__in=unread, decision=current.decision).delete()
    detach(article)


@receiver(late_copies_stored)
@transaction.atomic(savepoint=False)
def cover_late_copies(articles: Sequence[Article], **kwargs: Any) -> None:
    """Gives freshly stored articles the decision that their story already has, if any."""
    analysed = (c for c in _lock({article.story for article in articles}) if hasattr(c, "analysis"))
    # The last one wins: a person's over a model's, then the newest.
    in_order = sorted(analysed, key=lambda c: (not c.analysis.to_check, c.analysis.saved_at))
    standing = {copy.story: copy.analysis for copy in in_order}
    covered = {copy.pk for copy in in_order}
    _save(
        Analysis(
            article=article,
            history=[earlier | {"inherited": True} for earlier in analysis.history],
            **_version(analysis) | {"inherited": True},
        )
        for article in articles
        if (analysis := standing.get(article.story)) and article.pk not in covered
    )
    for article in articles:
        article.awaiting = article.story not in standing


def _story_of(article: Article) -> QuerySet[Article, Any]:
    return Article.objects.filter(pk=article.pk).values("story")  # it may have been split since


def _lock(stories: Collection[UUID] | QuerySet[Any, Any]) -> list[Article]:
    """The stories' copies with their analyses, held until the transaction ends."""
    copies = Article.objects.filter(story__in=stories)
    list(copies.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    # A second query also sees what was committed while the first one waited.
    deferred = ("content", "metadata", "authors", "url")
    return list(copies.select_related("analysis").defer(*deferred))


def _lock_story_of(article: Article, seen: UUID | None) -> tuple[list[Article], Analysis | None]:
    """The copies that a person may decide on, and the article's analysis."""
    copies = _lock(_story_of(article))
    if article not in copies:
        raise Article.DoesNotExist("The article has been deleted.")
    current, replaceable = _analysis_among(copies, article), _replaceable(copies, seen)
    if article not in replaceable:
        raise Conflict(current)
    return replaceable, current


def _replaceable(copies: list[Article], seen: UUID | None = None) -> list[Article]:
    return [
        copy
        for copy in copies
        if not hasattr(copy, "analysis") or copy.analysis.to_check or copy.analysis.decision == seen
    ]


def _analysis_among(copies: list[Article], article: Article) -> Analysis | None:
    return getattr(copies[copies.index(article)], "analysis", None)


def _cover(
    article: Article, copies: list[Article], version: dict[str, Any], **own: Any
) -> Analysis:
    original, inherited = version | own | {"inherited": False}, version | {"inherited": True}
    analyses = [_revised(copy, original if copy == article else inherited) for copy in copies]
    _save(analyses)
    article.analysis, article.awaiting = analyses[copies.index(article)], False
    return article.analysis


def _signed_by(user: User) -> dict[str, Any]:
    return {
        "user_id": user.pk,
        "username": user.get_username(),
        "saved_at": timezone.now(),
        "decision": uuid4(),
    }


def _version(analysis: Analysis) -> dict[str, Any]:
    return {name: getattr(analysis, name) for name in _VERSION}


def _revised(copy: Article, version: dict[str, Any]) -> Analysis:
    if not hasattr(copy, "analysis"):
        return Analysis(article=copy, **version)
    copy.analysis.history.append(json.loads(json.dumps(_version(copy.analysis), default=str)))
    return _changed(copy.analysis, version)


def _restored(analysis: Analysis) -> Analysis:
    *history, earlier = analysis.history
    if earlier["user_id"] and not User.objects.filter(pk=earlier["user_id"]).exists():
        earlier["user_id"] = None
    return _changed(shallow_copy(analysis), earlier | {"history": history})


def _changed(analysis: Analysis, values: dict[str, Any]) -> Analysis:
    for name, value in values.items():
        setattr(analysis, name, value)
    return analysis


def _save(analyses: Iterable[Analysis]) -> None:
    rows = list(analyses)
    leaving_the_queue = [analysis.article_id for analysis in rows if analysis.pk is None]
    Analysis.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["id"], update_fields=[*_VERSION, "history"]
    )
    # Bulk writes send no signals, so the receivers' work is done here.
    Article.objects.filter(pk__in=leaving_the_queue).update(awaiting=False)
    if rows:
        transaction.on_commit(catch_up, robust=True)
