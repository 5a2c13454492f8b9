"""Deciding on articles. One decision covers every copy of a story."""

from dataclasses import replace
from itertools import batched
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from processing.models import Analysis, Article, Verdict
from processing.models.revision import Action, Revision
from processing.review.findings import Findings
from processing.review.locking import STORIES_AT_ONCE, lock, lock_story_of
from processing.review.revisions import Step, Values, analysis_of, unreported
from processing.text.cleaning import one_line


class Conflict(Exception):
    """The analysis is no longer the one that the caller saw. `current` is what stands now."""

    def __init__(self, current: Analysis | None) -> None:
        self.current = current
        if not current:
            super().__init__("That analysis has since been changed or removed.")
        elif current.to_check:
            super().__init__("A model has analysed this article meanwhile. Read that first.")
        else:
            who, verdict = current.author or "Someone", current.get_verdict_display().lower()
            super().__init__(f"{who} has already marked this article as {verdict}.")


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
    original, copies = _lock_for(article, seen)
    return _sign(original, copies, user, findings.cleaned(), seen)


@transaction.atomic
def give_verdict(
    article: Article, user: User, verdict: str, *, seen: UUID | None = None
) -> Analysis:
    """Like `decide`, but the text that they saw stays.

    Nobody signs a model's text unseen. Dismissing sets it aside. For a relevant article it is
    worth a look, so that raises Conflict.
    """
    original, copies = _lock_for(article, seen)
    findings, current = Findings(verdict), analysis_of(original)
    if current and current.decision == seen:
        findings = replace(Findings.of(current), verdict=verdict)
    elif current and verdict == Verdict.RELEVANT and Findings.of(current).has_text:
        raise Conflict(current)
    return _sign(original, copies, user, findings.as_values(), seen)


@transaction.atomic
def record_model_analysis(
    article: Article, findings: Findings, *, model_name: str, **token_counts: int
) -> Analysis | None:
    """Saves a model's analysis. None if the article has one by now, or was deleted."""
    try:
        original, copies = lock_story_of(article)
    except Article.DoesNotExist:
        return None
    if analysis_of(original):
        return None
    values = {"model_name": one_line(model_name)[:200], "saved_at": timezone.now()}
    step, bare = Step(Action.ANALYSE), [copy for copy in copies if not analysis_of(copy)]
    step.save(step.cover(original, bare, findings.cleaned() | values))
    unreported().filter(article=original).update(**token_counts)
    original.analysis.refresh_from_db(fields=list(token_counts))
    return original.analysis


def dismiss(articles: QuerySet[Article], user: User) -> tuple[UUID, int]:
    """Dismisses, unread, those that no person has decided. Returns the step, and the stories."""
    step = Step(Action.DISMISS, user.get_username())
    undecided = articles.filter(Q(awaiting=True) | Q(analysis__unchecked=True))
    chosen = dict(undecided.order_by().values_list("story", "pk"))
    dismissed = 0
    for batch in batched(chosen, STORIES_AT_ONCE):
        with transaction.atomic():
            copies = _replaceable(lock(batch))
            dismissal = _signature(user) | {"verdict": Verdict.NOT_RELEVANT, "unread": True}
            step.save(
                [
                    step.revision(
                        copy,
                        _text_of(copy) | dismissal | {"inherited": copy.pk != chosen[copy.story]},
                    )
                    for copy in copies
                ]
            )
        dismissed += len({copy.story for copy in copies})
    return step.id, dismissed


@transaction.atomic
def return_to_queue(article: Article, user: User, *, seen: UUID) -> UUID:
    """Leaves the story without an analysis, and returns the step."""
    original, copies = _lock_for(article, seen)
    if not (current := analysis_of(original)) or current.decision != seen:
        raise Conflict(current)
    step = Step(Action.RETURN, user.get_username())
    step.save(step.cover(original, copies, {}))
    return step.id


@transaction.atomic
def restore(revision: Revision, user: User, *, seen: UUID | None) -> UUID:
    """Brings an earlier analysis back under its own author's name, and returns the step."""
    original, copies = _lock_for(revision.article, seen)
    step = Step(Action.RESTORE, user.get_username())
    values = revision.version | {"decision": step.id, "saved_at": timezone.now()}
    step.save(step.cover(original, copies, values))
    return step.id


def _lock_for(article: Article, seen: UUID | None) -> tuple[Article, list[Article]]:
    """The article as it is now, and the copies that a person may decide on."""
    original, copies = lock_story_of(article)
    if original not in (replaceable := _replaceable(copies, seen)):
        raise Conflict(analysis_of(original))
    return original, replaceable


def _replaceable(copies: list[Article], seen: UUID | None = None) -> list[Article]:
    return [
        copy
        for copy in copies
        if not (current := analysis_of(copy)) or current.to_check or current.decision == seen
    ]


def _sign(
    original: Article, copies: list[Article], user: User, values: Values, seen: UUID | None
) -> Analysis:
    step, credit = Step(Action.DECIDE, user.get_username()), _signature(user)
    if (current := analysis_of(original)) and current.decision == seen:
        only_retagged = current.version | values == current.version | {"tags": values["tags"]}
        if only_retagged and current.is_judged:
            credit = current.version | {"decision": step.id}
        credit["model_name"] = current.model_name
    step.save(step.cover(original, copies, credit | values))
    return original.analysis


def _signature(user: User) -> dict[str, Any]:
    return {"user_id": user.pk, "username": user.get_username(), "saved_at": timezone.now()}


def _text_of(copy: Article) -> Values:
    current = analysis_of(copy)
    return Findings.of(current).as_values() | {"model_name": current.model_name} if current else {}
