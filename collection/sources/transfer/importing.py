"""Matches a file's rows with the stored sources. Importing it again changes nothing."""

from collections import defaultdict
from copy import copy
from dataclasses import replace
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction

from collection.models import ScraperSetting
from collection.models.secret_headers import split_credentials
from collection.sources.editing import source_key
from collection.sources.naming import LONGEST_NAME, FreeNames
from collection.sources.topics import PlannedTopic, TopicPlanner
from collection.sources.transfer.fields import FIELDS, as_text, plain_name, values_of
from collection.sources.transfer.import_rows import ImportRow, parse_row
from collection.sources.transfer.plan import ImportPlan, ImportStep, RowAction
from collection.sources.transfer.rows import RawRow, SourceFile, excerpt
from processing.db.locks import take_turn
from processing.db.names import name_key
from processing.text.cleaning import storable

IMPORT_LOCK = "import sources"

_NO_ADDRESS = "It has no url, and its source is not the name of one that exists."
_UNCHECKED = {field.name for field in ScraperSetting._meta.fields} - FIELDS.keys() | {"topic"}


@transaction.atomic
def import_sources(contents: SourceFile) -> ImportPlan:
    take_turn(IMPORT_LOCK)
    plan = plan_import(contents)
    plan.carry_out()
    return plan


def plan_import(contents: SourceFile) -> ImportPlan:
    """Writes nothing."""
    planner = _Planner()
    steps: dict[int, ImportStep] = {}
    # Rows with a name go first, so that the others see the names and addresses that will be.
    for settle in (planner.by_name, planner.by_address):
        for position, row in enumerate(contents.rows):
            if position in steps:
                continue
            try:
                if step := settle(row):
                    steps[position] = step
            except ValidationError as error:
                steps[position] = _left_out(row, RowAction.REFUSE, _causes(error))
    in_order = [steps[position] for position in sorted(steps)]
    return ImportPlan(in_order, contents.notices, list(planner.topics_to_save.values()))


class _Planner:
    """The sources as they will be after the rows seen so far. Each answers to one row at most."""

    def __init__(self) -> None:
        stored = ScraperSetting.objects.select_related("topic").order_by("pk")
        self._sources = {source.source: source for source in stored}
        self._spellings = {name_key(name): name for name in self._sources}
        self._free_names = FreeNames(self._sources)
        self._names_at: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, source in self._sources.items():
            self._names_at[_key_of(source)].append(name)
        self._given_in: dict[str, str] = {}
        self._topics = TopicPlanner()
        self.topics_to_save: dict[str, PlannedTopic] = {}

    def by_name(self, row: RawRow) -> ImportStep | None:
        if row.skip_reason:
            return _left_out(row, RowAction.SKIP, row.skip_reason)
        if "source" not in row.fields or not (parsed := parse_row(row)).name:
            return None
        if len(parsed.name) > LONGEST_NAME:
            raise ValidationError(f"The name is longer than {LONGEST_NAME} characters.")
        name = self._spellings.get(name_key(parsed.name))
        if name is None:
            return self._settle(row, parsed, None)
        name = parsed.name if parsed.name in self._sources else name
        if name in self._given_in and "url" in parsed.given:
            return None  # two rows share a name, so the address tells this one apart
        return self._settle(row, parsed, self._sources[name])

    def by_address(self, row: RawRow) -> ImportStep:
        parsed = parse_row(row)
        url, query = _address_of(parsed)
        alike = [self._sources[name] for name in self._names_at[source_key(url, query)]]
        old = min(alike, key=lambda source: source.url != url, default=None)
        if old and parsed.given.get("url") == url:  # without a login, it only picks the source
            del parsed.given["url"]
        return self._settle(row, parsed, old)

    def _settle(self, row: RawRow, parsed: ImportRow, old: ScraperSetting | None) -> ImportStep:
        fields = parsed.given if old else parsed.for_new_source
        planned = self._topics.named(fields["topic"]) if fields.get("topic") else None
        if planned:
            planned.check(parsed.of_topic)
            fields = fields | {"topic": planned.topic}
        step = self._update(row, fields, old) if old else self._create(row, parsed, fields)
        return self._with_topic(step, planned, parsed) if planned else step

    def _create(self, row: RawRow, parsed: ImportRow, fields: dict[str, Any]) -> ImportStep:
        namesakes = self._names_at[source_key(*_address_of(parsed))]
        wanted = fields["source"][:LONGEST_NAME].strip()
        source = ScraperSetting(**fields | {"source": wanted})
        _check(source)
        source.source = self._free_names.take(wanted)
        reason = f"“{namesakes[0]}” has the same address." if namesakes else ""
        if source.source != wanted:
            reason = f"The name “{wanted}” is taken."
        self._note(row, source)
        return ImportStep(
            row.place, RowAction.CREATE, source.source, _shown(source), reason, source
        )

    def _update(self, row: RawRow, given: dict[str, Any], old: ScraperSetting) -> ImportStep:
        source = copy(old)
        for name, value in given.items():
            setattr(source, name, value)
        source.hide_credentials()
        changed = [name for name in [*given, "secret_headers"] if _differs(old, source, name)]
        earlier = self._given_in.get(old.source)
        if earlier and changed:
            raise ValidationError(f"{earlier} already gives this source, with other values.")
        if not changed:
            self._given_in.setdefault(old.source, row.place)
            reason = f"{earlier} already gives it." if earlier else "It is already there."
            return ImportStep(row.place, RowAction.SKIP, old.source, _shown(old), reason)
        _check(source)
        self._names_at[_key_of(old)].remove(old.source)
        self._note(row, source)
        shown, reason = _shown(source), _changes(source, changed)
        return ImportStep(row.place, RowAction.UPDATE, old.source, shown, reason, source, changed)

    def _with_topic(self, step: ImportStep, planned: PlannedTopic, parsed: ImportRow) -> ImportStep:
        changed = planned.apply(parsed.of_topic)
        if changed or planned.is_new:
            self.topics_to_save[planned.topic.name] = planned
        if planned.is_new or not changed:
            return step
        reason = f"It changes the {', '.join(changed)} of the topic “{planned.topic}”."
        if step.action == RowAction.SKIP:
            return replace(step, action=RowAction.UPDATE, reason=reason)
        return replace(step, reason=f"{step.reason} {reason}".strip())

    def _note(self, row: RawRow, source: ScraperSetting) -> None:
        name = source.source
        self._sources[name], self._given_in[name] = source, row.place
        self._spellings[name_key(name)] = name
        self._names_at[_key_of(source)].append(name)


def _key_of(source: ScraperSetting) -> tuple[str, str]:
    return source_key(source.url, source.arxiv_query)


def _address_of(parsed: ImportRow) -> tuple[str, str]:
    fields = parsed.for_new_source
    if not fields.get("url"):
        raise ValidationError(_NO_ADDRESS)
    return split_credentials(fields["url"])[0], fields.get("arxiv_query", "")


def _differs(old: ScraperSetting, new: ScraperSetting, name: str) -> bool:
    # A browser sends a prompt with CR LF, which reading a file turns into LF.
    return bool(storable(getattr(old, name)) != getattr(new, name))


def _check(source: ScraperSetting) -> None:
    source.hide_credentials()
    source.clean_fields(exclude=_UNCHECKED)
    # Django runs no validator on an empty value, of whatever type.
    for name, kind in (("keywords", list), ("selectors", dict)):
        if not isinstance(getattr(source, name), kind | None):
            raise ValidationError(
                f"{name}: It must be {'a list' if kind is list else 'an object'}."
            )
    source.clean()


def _shown(source: ScraperSetting) -> str:
    return f"arxiv:{source.arxiv_query}" if source.arxiv_query else source.url


def _changes(source: ScraperSetting, changed: list[str]) -> str:
    shown = {name: excerpt(as_text(name, value)) for name, value in values_of(source).items()}
    settings = (
        f"{name} to “{shown[name] or 'null'}”" if name in shown else name for name in changed
    )
    return f"It changes {', '.join(settings)}."


def _left_out(row: RawRow, action: RowAction, reason: str) -> ImportStep:
    name = excerpt(row.fields.get("source") or row.title)
    return ImportStep(
        row.place, action, name, excerpt(row.fields.get("url") or ""), plain_name(reason)
    )


def _causes(error: ValidationError) -> str:
    by_field = getattr(error, "message_dict", {NON_FIELD_ERRORS: error.messages})
    return " ".join(
        message if name == NON_FIELD_ERRORS else f"{name}: {message}"
        for name, messages in by_field.items()
        for message in messages
    )
