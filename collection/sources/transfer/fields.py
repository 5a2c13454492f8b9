"""The fields that travel: how their values are read and written."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError

from collection.models import ScraperSetting
from collection.sources.transfer.rows import excerpt
from processing.keywords import parse_keywords
from processing.models import SourceType
from processing.text.cleaning import one_line, storable

LONGEST_VALUE = 100_000

_NULL = "null"
_TYPES = {"feed": SourceType.RSS.value, "atom": SourceType.RSS.value} | {
    value: value for value in SourceType.values
}
_FLAGS = dict.fromkeys(["true", "yes", "y", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "n", "off", "0"], False
)
_THOUSANDS_MARK = re.compile(r"[,.'’\s](?=\d{3}(?![\deE]))")
_LOGIN = re.compile(r"(?<=://)[^/\s]{1,2000}@")


def read_value(name: str, value: Any) -> Any:
    """From JSON's own types, or from text as people type it. Raises ValidationError."""
    try:
        if len(str(value)) > LONGEST_VALUE:
            raise ValidationError(f"It is longer than {LONGEST_VALUE:,} characters.")
        return READERS[name](storable(value))
    except (ValidationError, RecursionError) as error:
        reason = getattr(error, "message", "It is nested too deeply.")
        raise ValidationError(f"{name}: {reason}") from None


def values_of(source: ScraperSetting) -> dict[str, Any]:
    values = {name: getattr(source, name) for name in FIELDS}
    if not (topic := source.topic):
        return values
    of_topic = {f"topic_{name}": getattr(topic, name) for name in TOPIC_FIELDS}
    return values | {"topic": topic.name} | of_topic


def as_text(name: str, value: Any) -> str:
    """The value for a cell or an attribute. Empty means not given, and so the default."""
    if value is None:
        return _NULL if name == "interval_minutes" else ""
    if name == "keywords" and value:
        with suppress(ValidationError):
            if _keywords(plain := ", ".join(value)) == value:
                return plain
    return str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def plain_name(text: str) -> str:
    """Feed readers name a feed by its address if they must, password and all."""
    return _LOGIN.sub("", one_line(text))


def _text(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        raise ValidationError("It must be text.")
    return "" if value is None else str(value).strip()


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip() in ("", _NULL, "NULL"))


def _name(value: Any) -> str:
    return plain_name(_text(value))


def _topic(value: Any) -> str | None:
    return None if _is_null(value) else _name(value)


def _prompt(value: Any) -> str | None:
    if value == "" or not _is_null(value):
        return value if isinstance(value, str) else _text(value)
    return None


def _type(value: Any) -> str:
    if found := _TYPES.get(_text(value).lower()):
        return found
    raise ValidationError(f"“{excerpt(value)}” is not one of {', '.join(SourceType.values)}.")


def _flag(value: Any) -> bool:
    if (flag := _FLAGS.get(str(value).strip().lower())) is None:
        raise ValidationError(f"“{excerpt(value)}” is neither true nor false.")
    return flag


def _minutes(value: Any) -> int | None:
    if _is_null(value):
        return None
    # A spreadsheet may write 1440 as 1.440, 1,440.00, 1440,0 or 1.44E+03.
    typed = _THOUSANDS_MARK.sub("", value) if isinstance(value, str) else str(value)
    with suppress(ValueError):
        if (number := float(typed.replace(",", "."))).is_integer():
            return int(number)
    raise ValidationError(f"“{excerpt(value)}” is not a whole number of minutes.")


def _keywords(value: Any) -> Any:
    if isinstance(value, str) and not _is_null(value) and not value.lstrip().startswith("["):
        return parse_keywords(value)
    return _structure(value)


def _structure(value: Any) -> Any:
    """Its shape is left to the model's validators."""
    if _is_null(value):
        return None
    try:
        return storable(json.loads(value)) if isinstance(value, str) else value
    except ValueError:
        raise ValidationError(f"“{excerpt(value)}” is not valid JSON.") from None


# In the order of an export. Secret headers are never among them.
FIELDS: dict[str, Callable[[Any], Any]] = {
    "source": _name,
    "source_type": _type,
    "url": _text,
    "arxiv_query": _text,
    "enabled": _flag,
    "topic": _topic,
    "keywords": _keywords,
    "selectors": _structure,
    "prompt_override": _prompt,
    "interval_minutes": _minutes,
    "fetch_full_text": _flag,
    "fetch_pdf": _flag,
    "pdf_if_relevant": _flag,
    "use_browser": _flag,
    "path_prefix": _text,
}
# The settings of a source's topic, as `topic_keywords` and so on. Only JSON exports have them.
TOPIC_FIELDS: dict[str, Callable[[Any], Any]] = {
    "description": lambda value: _prompt(value) or "",
    "keywords": lambda value: _keywords(value) or [],
    "prompt": lambda value: _prompt(value) or "",
    "search": _text,
}
READERS = FIELDS | {f"topic_{name}": read for name, read in TOPIC_FIELDS.items()}
