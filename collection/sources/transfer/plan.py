"""What an import will do with each row, and doing it."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from django.db import transaction

from collection.models import ScraperSetting
from collection.sources import editing
from collection.sources.topics import PlannedTopic


class RowAction(StrEnum):
    CREATE = "created"
    UPDATE = "updated"
    SKIP = "skipped"
    REFUSE = "refused"


@dataclass(frozen=True, slots=True)
class ImportStep:
    place: str
    action: RowAction
    name: str
    address: str  # never with a password
    reason: str = ""
    source: ScraperSetting | None = None  # as it will be
    changed: list[str] = field(default_factory=list)  # the fields of an update


@dataclass(frozen=True, slots=True)
class ImportPlan:
    steps: list[ImportStep]  # in the file's order
    notices: list[str]
    topics: list[PlannedTopic]  # those to create or change

    def to(self, action: RowAction) -> list[ImportStep]:
        return [step for step in self.steps if step.action == action]

    @property
    def changes_anything(self) -> bool:
        return bool(self.to(RowAction.CREATE) or self.to(RowAction.UPDATE))

    @property
    def summary(self) -> str:
        counts = Counter(step.action for step in self.steps)
        return ", ".join(f"{counts[action]:,} {action}" for action in RowAction)

    @property
    def new_topics(self) -> list[str]:
        return [planned.topic.name for planned in self.topics if planned.is_new]

    @transaction.atomic
    def carry_out(self) -> None:
        for planned in self.topics:
            planned.save()
        for step in self.to(RowAction.UPDATE):
            if step.source:
                editing.save_changes(
                    step.source, step.changed, may_collect=step.source.last_error != ""
                )
        ScraperSetting.objects.create_all([s.source for s in self.to(RowAction.CREATE) if s.source])
