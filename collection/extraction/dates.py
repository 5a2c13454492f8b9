"""Reads a date as people and programs write it. The result is right or absent, never a guess."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from collection.extraction.date_words import MONTHS, NOT_ZONES, ZONE_HOURS, ZONE_REGIONS

LONGEST_TEXT = 200
PLAUSIBLE_YEARS = range(1901, 2100)
# What programs print for "no date": the Unix epoch, seen from either side of Greenwich.
PLACEHOLDER_DAYS = (date(1969, 12, 31), date(1970, 1, 1))

_ISO_8601 = re.compile(r"\d{4}-?\d\d-?\d\d(?:[T ]\d\d:?\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?")
_COLON_FOR_POINT = re.compile(r"(?<=\d\d:\d\d:\d\d):")  # a common slip in format strings
_RFC_822 = re.compile(
    r"(?:\w+, )?(\d\d?) (\w{3}) (\d{4}|\d\d) (\d\d):(\d\d)(?::(\d\d))?"
    r" ([+-]\d{4}|(?![AP]M)[A-Z]{1,4})"
)
_ZONE_BEFORE_YEAR = re.compile(r"(?<=:\d\d) ((?![AP]M)\S+) (\d{4})$")  # as `date` and Java print it
_CLOCK = re.compile(
    r"(?:(?P<before>上午|下午|午前|午後|오전|오후) ?|(?<=\d)t|(?<![\d:+]))(?P<hour>\d\d?)"
    r"(?:(?:[:h]|\.(?=\d\d ?(?:uhr|[ap]\.?m\b)))(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"|(?= ?[ap]\.?m\b))(?!\d) ?(?:(?P<after>[ap])\.? ?m\b)?"
)
_AFTERNOON = ("p", "下午", "午後", "오후")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?"
_MONTH = r"(?P<month>[^\W\d]{3,})"
_YEAR = r"(?P<year>\d{4})"
_GAP = r"[ ,./-]*(?:(?:of|del?) )?"
_DAY_LAYOUTS = tuple(
    re.compile(rf"(?<!\d)(?<!\d[./–-]){layout}(?!\d)")
    for layout in (
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
        rf"\b{_MONTH}{_GAP}{_DAY}[ ,./-]+{_YEAR}",
        rf"{_YEAR}[./-]{_MONTH}[./-]{_DAY}",
        rf"{_YEAR} ?[./年년-] ?(?P<month>\d\d?) ?[./月월-] ?{_DAY}[日일]?",
        rf"(?P<either>\d\d?)[./-] ?(?P<other>\d\d?)[./-] ?{_YEAR}",
    )
)
_OFFSET = re.compile(r"(?:gmt|utc?)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?![\d:]|\.\d)")


def parse_date(text: str) -> datetime | None:
    """The instant in UTC, or None if the text is partial or ambiguous. No zone means UTC."""
    text = " ".join(text.split())
    if not text or len(text) > LONGEST_TEXT:
        return None
    try:
        moment = (_iso_8601(text) or _rfc_822(text) or _prose(text)).astimezone(UTC)
    except ValueError, OverflowError:
        return None
    plausible = moment.year in PLAUSIBLE_YEARS and moment.date() not in PLACEHOLDER_DAYS
    return moment if plausible else None


def _iso_8601(text: str) -> datetime | None:
    if not _ISO_8601.fullmatch(text):
        return None
    moment = datetime.fromisoformat(_COLON_FOR_POINT.sub(".", text))
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _rfc_822(text: str) -> datetime | None:
    match = _RFC_822.fullmatch(text)
    if not match or not (month := MONTHS.get(match[2].lower())):
        return None
    day, year, hour, minute, second = (int(part or 0) for part in match.group(1, 3, 4, 5, 6))
    if len(match[3]) == 2:
        year += 2000 if year < 50 else 1900  # as RFC 2822 reads them
    return datetime(year, month, day, hour, minute, second, tzinfo=_zone(match[7].lower()))


def _prose(text: str) -> datetime:
    """Finds the clock, then the day in what is left. What follows the clock names its zone."""
    text = _ZONE_BEFORE_YEAR.sub(r" \2 \1", text).lower().replace("−", "-").replace("º", "o")
    if not (clock := _CLOCK.search(text)):
        return datetime.combine(_only_day(text)[0], time(), UTC)
    day, rest = _only_day(_blank_out(clock))
    return datetime.combine(day, _time(clock), _zone(rest[clock.end() :]))


def _blank_out(match: re.Match[str]) -> str:
    return match.string[: match.start()].ljust(match.end()) + match.string[match.end() :]


def _only_day(text: str) -> tuple[date, str]:
    """The one day that the text names, and the text without it."""
    days = {
        _day(match): _blank_out(match)
        for layout in _DAY_LAYOUTS
        for match in layout.finditer(text)
        if match.groupdict().get("month", "jan") in MONTHS
    }
    if len(days) != 1:
        raise ValueError("no day, or several")
    return days.popitem()


def _day(match: re.Match[str]) -> date:
    if "month" in match.re.groupindex:
        return date(int(match["year"]), MONTHS[match["month"]], int(match["day"]))
    month, day = sorted((int(match["either"]), int(match["other"])))
    if month < day <= 12:
        raise ValueError("either number could be the month")
    return date(int(match["year"]), month, day)


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + (12 if half in _AFTERNOON else 0)
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0))


@lru_cache
def _zone(text: str) -> tzinfo:
    """The zone that the text opens with. A word that might be an unknown zone is an error."""
    text = re.sub(r"^(?:[^\w+-]|- |(?:uhr|uur|hrs?|hs?|г)\b)*", "", text)
    if offset := _OFFSET.match(text):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(span if offset[1] == "+" else -span)
    word = re.split(r"[^\w+-]", text, maxsplit=1)[0]
    if word in ZONE_HOURS:
        return timezone(timedelta(hours=ZONE_HOURS[word]))
    if word in ZONE_REGIONS:
        return ZoneInfo(ZONE_REGIONS[word])
    if word and word not in NOT_ZONES:
        raise ValueError("unknown or ambiguous zone")
    return UTC
