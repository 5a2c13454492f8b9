"""Reads a filter's values as people type them. A meaningless one raises ValidationError."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import F, Q, TextChoices
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual
from django.utils import timezone

from processing.db.hints import Unselective
from processing.db.names import named
from processing.models import Analysis, Origin, Topic
from processing.text.cleaning import one_line

type Day = date | str | None  # a day or a moment

_YEARS = range(1900, 9999)  # the first and last that Python knows overflow in some time zones
_LOST_PLUS = re.compile(r"(:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)")  # in an address, + means a space
_ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def ids_named(model: type[Topic] | type[Origin], typed: str) -> list[Any]:
    """By a name in any letter case, or else by an id."""
    name, rows = one_line(str(typed)), model.objects.all()
    found = list(named(rows, name).values_list("pk", flat=True))
    with suppress(ValidationError, ValueError):  # it is no id either
        found = found or list(rows.filter(pk=name).values_list("pk", flat=True))
    if not found:
        raise ValidationError(f"There is no {model._meta.verbose_name} named “{name}”.")
    return found


def username(typed: str) -> str:
    """A user's name, or one that outlives its user in analyses."""
    name = one_line(typed)
    signed = Analysis.objects.values_list("username", flat=True)
    found = (
        signed.filter(username=name)[:1]
        or named(User.objects.all(), name, "username").values_list("username", flat=True)
        or signed.filter(username__iexact=name)[:1]
    )
    if not name or not found:
        raise ValidationError(f"There is no reviewer named “{name}”.")
    return found[0]


def choice(choices: type[TextChoices], typed: str, noun: str) -> str:
    value = "_".join(typed.lower().replace("-", " ").split())
    if value not in choices.values:
        known = ", ".join(choices.values)
        raise ValidationError(f"“{one_line(typed):.200}” is not {noun}. Choose from {known}.")
    return value


def yes_or_no(typed: str | bool) -> bool:
    text = one_line(str(typed))
    if text.lower() not in _ANSWERS:
        raise ValidationError(f"“{text:.200}” is neither yes nor no.")
    return _ANSWERS[text.lower()]


def period(field: str, since: Day, until: Day) -> Q:
    """Both ends count."""
    start = _moment(since, time.min) if since else None
    end = _moment(until, time.max) if until else None
    if start and end and start > end:
        raise ValidationError(f"The period ends ({until}) before it starts ({since}).")
    bounds = [(GreaterThanOrEqual, start), (LessThanOrEqual, end)]
    return Q(*(Unselective(compare(F(field), moment)) for compare, moment in bounds if moment))


def _moment(typed: date | str, time_of_day: time) -> datetime:
    text = _LOST_PLUS.sub(r"\1+", one_line(str(typed)))
    for parse in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            parsed = parse(text)
            moment = (
                parsed if isinstance(parsed, datetime) else datetime.combine(parsed, time_of_day)
            )
            if moment.year in _YEARS:
                return moment if moment.tzinfo else timezone.make_aware(moment)
    raise ValidationError(f"“{text}” is not a date. Write it as 2026-05-29.")
