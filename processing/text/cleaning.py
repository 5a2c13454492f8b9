"""Makes strangers' text safe to store in either database, and to print."""

import math
import re
from typing import Any, cast

# Control characters other than tab and newline, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def storable[T](value: T) -> T:
    """The value without what a database would refuse, however deeply it is nested."""
    return cast(T, _clean(value))


def one_line(text: str) -> str:
    """Text that cannot break out of a terminal line or an email header."""
    return storable(" ".join(text.split()))


def _clean(value: Any) -> Any:
    match value:
        case str():  # the test is several times faster than the pattern
            return value if value.replace("\n", "").isprintable() else _UNSAFE.sub("", value)
        case float() if not math.isfinite(value):
            return None
        case dict():
            return {_clean(key): _clean(item) for key, item in value.items()}
        case list() | tuple():
            return type(value)(_clean(item) for item in value)
    return value
