"""Which articles are meant: one definition for the admin, the export and the API."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet, TextChoices
from django.utils import timezone

from processing.models import Article, Origin, SourceType, Topic, Verdict
from processing.search import matching
from processing.text.cleaning import one_line

NO_TOPIC = "(none)"
_YEARS = range(1900, 9999)  # the first and last that Python knows overflow in some time zones


class Status(TextChoices):
    AWAITING = "awaiting", "Awaiting analysis"
    TO_CHECK = "to_check", "To check"
    RELEVANT = "relevant", "Relevant"
    NOT_RELEVANT = "not_relevant", "Not relevant"


@dataclass(frozen=True)
class ArticleFilter:
    """Values as people type them. An empty one does not filter."""

    topic: str | None = None  # a name in any letter case, an id, or NO_TOPIC
    source: str | None = None  # a name in any letter case, or an id
    type: str | None = None
    since: date | str | None = None  # when collected; a day or a moment, and both ends count
    until: date | str | None = None
    status: str | None = None
    search: str | None = None

    def apply(self, articles: QuerySet[Article]) -> QuerySet[Article]:
        """Raises ValidationError for a value that means nothing."""
        articles = articles.filter(self._conditions)
        return matching(articles, self.search) if self.search and self.search.strip() else articles

    @cached_property
    def _conditions(self) -> Q:
        conditions = Q()
        if self.topic and self.topic.strip().lower() == NO_TOPIC:
            conditions &= Q(topic=None)
        elif self.topic:
            conditions &= Q(topic__in=_named(Topic, self.topic))
        if self.source:
            conditions &= Q(origin__in=_named(Origin, self.source))
        if self.type:
            conditions &= Q(source=_chosen(SourceType, self.type, "type"))
        if self.status:
            conditions &= _has_status(_chosen(Status, self.status, "status"))
        return conditions & self._period()

    def _period(self) -> Q:
        start = _moment(self.since, time.min) if self.since else None
        end = _moment(self.until, time.max) if self.until else None
        if start and end and start > end:
            raise ValidationError(
                f"The period ends ({self.until}) before it starts ({self.since})."
            )
        return (Q(scraped_at__gte=start) if start else Q()) & (
            Q(scraped_at__lte=end) if end else Q()
        )


def _has_status(status: str) -> Q:
    if status == Status.AWAITING:
        return Q(awaiting=True)
    if status == Status.TO_CHECK:
        return Q(analysis__unchecked=True)
    return Q(analysis__verdict=Verdict(status))


def _named(model: type[Topic] | type[Origin], typed: str) -> list[Any]:
    name = one_line(str(typed))
    rows = model.objects.order_by()
    # Case is folded here because SQLite folds only ASCII.
    found = list(rows.filter(name=name).values_list("pk", flat=True)) or [
        pk for pk, other in rows.values_list("pk", "name") if other.casefold() == name.casefold()
    ]
    with suppress(ValidationError, ValueError):  # it is no id either
        found = found or list(rows.filter(pk=name).values_list("pk", flat=True))
    if not found:
        raise ValidationError(f"There is no {model._meta.verbose_name} named “{name}”.")
    return found


def _chosen(choices: type[TextChoices], typed: str, noun: str) -> str:
    value = "_".join(typed.lower().replace("-", " ").split())
    if value not in choices.values:
        known = ", ".join(choices.values)
        raise ValidationError(f"“{one_line(typed)}” is not a {noun}. Choose from {known}.")
    return value


def _moment(typed: date | str, time_of_day: time) -> datetime:
    text = one_line(str(typed))
    for parse in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            parsed = parse(text)
            moment = (
                parsed if isinstance(parsed, datetime) else datetime.combine(parsed, time_of_day)
            )
            if moment.year in _YEARS:
                return moment if moment.tzinfo else timezone.make_aware(moment)
    raise ValidationError(f"“{text}” is not a date. Write it as 2026-05-29.")
