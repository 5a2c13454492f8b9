"""Analyses that were written elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from processing.models.revision import Action
from processing.review.findings import Findings
from processing.review.locking import by_story, lock, stories_of
from processing.review.revisions import Step, Values, analysis_of
from processing.text.cleaning import one_line


@dataclass(frozen=True, slots=True)
class ImportedAnalysis:
    """It is a model's, and to check, if it has a `model_name` and no `username`."""

    article_id: UUID
    findings: Findings
    username: str = ""
    model_name: str = ""
    unread: bool = False
    for_briefings: bool = True
    saved_at: datetime | None = None
    decision: UUID | None = None

    def as_values(self, now: datetime) -> Values:
        return self.findings.cleaned() | {
            "username": one_line(self.username)[:150],
            "model_name": one_line(self.model_name)[:200],
            "unread": self.unread,
            "for_briefings": self.for_briefings,
            "saved_at": self.saved_at or now,
            "decision": self.decision or uuid4(),
        }


@transaction.atomic
def import_analyses(analyses: Sequence[ImportedAnalysis]) -> int:
    """Gives each to its article if that awaits one, and says how many were taken.

    A story's other copies share it, unless they bring their own. Raises ValidationError, and
    saves none, if any findings are past a limit.
    """
    given = {analysis.article_id: analysis for analysis in reversed(analyses)}
    awaiting = [copy for copy in lock(stories_of(given.keys())) if not analysis_of(copy)]
    step, now, revisions = Step(Action.IMPORT), timezone.now(), []
    for copies in by_story(awaiting).values():
        own = {copy: given[copy.pk].as_values(now) for copy in copies if copy.pk in given}
        originals: dict[UUID, UUID] = {}  # of each decision
        for copy in [*own, *(copy for copy in copies if own and copy not in own)]:
            values = own.get(copy) or next(iter(own.values()))
            inherited = originals.setdefault(values["decision"], copy.pk) != copy.pk
            revisions.append(step.revision(copy, values | {"inherited": inherited}))
    step.save(revisions)
    return sum(copy.pk in given for copy in awaiting)
