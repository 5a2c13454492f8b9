"""JSON: a list of objects with ScraperSetting's field names."""

import json
import re
from collections.abc import Iterable
from typing import Any

from collection.sources.transfer.headings import TITLE, choose_address, field_named, unknown_notices
from collection.sources.transfer.rows import (
    RawRow,
    SourceFile,
    UnreadableFileError,
    excerpt,
    within_limit,
)

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"(?:```|//|#).*+|/\*(?s:.*?)(?:\*/|\Z)"
START = re.compile(rf"(?>(?:{_COMMENT})\s*+)*+[\[{{]")
# What people type and JSON forbids, in the order of removal. Strings match so as to be left alone.
_TOLERATED = [re.compile(rf"{_STRING}|({slip})") for slip in (_COMMENT, r",(?=\s*+[\]}])")]


def read(text: str) -> SourceFile:
    items = _parse(text)
    if isinstance(items, dict):
        items = items.get("sources", [items])
    if not isinstance(items, list):
        raise UnreadableFileError("The JSON must be a list of sources.")
    items = within_limit(items)
    keys = dict.fromkeys(key for item in items if isinstance(item, dict) for key in item)
    names = {key: field_named(key) for key in keys}
    rows = [_row(f"Item {number}", item, names) for number, item in enumerate(items, 1)]
    return SourceFile(rows, unknown_notices("fields", (key for key in keys if not names[key])))


def write(sources: Iterable[dict[str, Any]]) -> str:
    return json.dumps(list(sources), indent=2, ensure_ascii=False) + "\n"


def _parse(text: str) -> Any:
    for pattern in _TOLERATED:
        text = pattern.sub(_blank_out, text)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=str)
    except json.JSONDecodeError as error:
        raise UnreadableFileError(
            f"The JSON has an error at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except RecursionError, ValueError:
        raise UnreadableFileError("The JSON is nested too deeply, or has a huge number.") from None


def _blank_out(match: re.Match[str]) -> str:
    """With spaces, so that an error's line and column are still the file's."""
    return re.sub(".", " ", match[0]) if match[1] else match[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise UnreadableFileError(f"An object in the JSON gives “{excerpt(key)}” twice.")
        found[key] = value
    return found


def _row(place: str, item: Any, names: dict[str, str]) -> RawRow:
    if isinstance(item, str):
        return RawRow(place, {"url": item})
    if not isinstance(item, dict):
        return RawRow(
            place, problem='It is not an object, such as {"url": "https://example.org/"}.'
        )
    addresses = {key: [value] for key, value in item.items() if names[key] == "url"}
    passed_over = addresses.keys() - choose_address(addresses)
    known = [(names[key], item[key]) for key in item if names[key] and key not in passed_over]
    fields = dict(known)
    if len(fields) < len(known):
        return RawRow(place, fields, problem="Two of its keys mean the same field.")
    title = fields.pop(TITLE, "")
    return RawRow(place, fields, title if isinstance(title, str) else "")
