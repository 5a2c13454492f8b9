"""Topics named in an import or a command: which are new, and which change."""

from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from processing.db.names import name_key
from processing.models import Topic
from processing.text.cleaning import storable


@dataclass(slots=True)
class PlannedTopic:
    topic: Topic  # as it will be
    is_new: bool
    given: dict[str, Any] = field(default_factory=dict)  # by the rows so far
    changed: list[str] = field(default_factory=list)

    def check(self, values: dict[str, Any]) -> None:
        if any(self.given.get(name, value) != value for name, value in values.items()):
            raise ValidationError(f"An earlier row gives the topic “{self.topic}” other values.")
        if unchecked := values.keys() - self.given.keys():
            _validate(Topic(**values), unchecked)

    def apply(self, values: dict[str, Any]) -> list[str]:
        """Returns the fields that this changes."""
        changed = [n for n, value in values.items() if storable(getattr(self.topic, n)) != value]
        for name in changed:
            setattr(self.topic, name, values[name])
        self.given |= values
        self.changed += changed
        return changed

    def save(self) -> None:
        if self.is_new or self.changed:
            self.topic.save(update_fields=None if self.is_new else self.changed)


class TopicPlanner:
    def __init__(self) -> None:
        stored = [PlannedTopic(topic, is_new=False) for topic in Topic.objects.all()]
        self._by_name = {planned.topic.name: planned for planned in stored}
        self._by_key = {name_key(name): planned for name, planned in self._by_name.items()}

    def named(self, name: str) -> PlannedTopic:
        """Raises ValidationError if there is no such topic and none may have that name."""
        if found := self._by_name.get(name) or self._by_key.get(name_key(name)):
            return found
        _validate(topic := Topic(name=name), {"name"})
        return self._by_key.setdefault(name_key(name), PlannedTopic(topic, is_new=True))


def _validate(topic: Topic, names: set[str]) -> None:
    try:
        topic.clean_fields(exclude={field.name for field in Topic._meta.fields} - names)
    except ValidationError as error:
        raise ValidationError({"topic": error.messages}) from None
