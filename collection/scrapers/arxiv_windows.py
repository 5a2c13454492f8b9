"""Which submission dates to ask arXiv for.

A paper is dated when it is submitted but appears days later, now and then months later. So no
date is ever done with: each run looks back, and a sweep looks back further.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

LOOK_BACK = timedelta(days=14)
SWEEP_DEPTH = timedelta(days=90)
SWEEP_EVERY = timedelta(days=7)
MINUTE = timedelta(minutes=1)

_FORMAT = "%Y%m%d%H%M"


@dataclass(frozen=True, slots=True)
class Window:
    """A range of whole minutes, both ends included, and how many of its entries are read."""

    first: datetime
    last: datetime
    offset: int = 0
    stalls: int = 0  # runs in which it ended short of the total that arXiv gave

    def __str__(self) -> str:
        return f"submittedDate:[{self.first:{_FORMAT}} TO {self.last:{_FORMAT}}]"

    def __contains__(self, moment: datetime) -> bool:
        return self.first <= moment < self.last + MINUTE

    def halves(self) -> list[Self]:
        middle = whole_minute(self.first + (self.last - self.first) / 2)
        return [
            replace(self, last=middle, offset=0),
            replace(self, first=middle + MINUTE, offset=0),
        ]


@dataclass(frozen=True, slots=True)
class ReadingPlan:
    since: datetime  # where the source's first window began; nothing earlier is ever asked for
    planned_at: datetime
    swept_at: datetime
    windows: tuple[Window, ...]  # still to be read

    @classmethod
    def first(cls, now: datetime) -> Self:
        now = whole_minute(now)
        return cls(now - LOOK_BACK, now, now, (Window(now - LOOK_BACK, now),))

    def extended(self, now: datetime) -> Self:
        """What is left of this plan, and then a look back from where it ends."""
        now = whole_minute(now)
        first, swept_at = self.planned_at - LOOK_BACK, self.swept_at
        if now - swept_at >= SWEEP_EVERY:
            first, swept_at = min(first, swept_at - SWEEP_DEPTH), now
        fresh = Window(max(first, self.since), now)
        # An unread window that the fresh one covers would only be read twice.
        left = tuple(old for old in self.windows if old.offset or old.first < fresh.first)
        return replace(self, planned_at=now, swept_at=swept_at, windows=(*left, fresh))

    def as_cursor(self) -> dict[str, Any]:
        return {
            "dates": [date.isoformat() for date in (self.since, self.planned_at, self.swept_at)],
            "windows": [
                [w.first.isoformat(), w.last.isoformat(), w.offset, w.stalls] for w in self.windows
            ],
        }

    @classmethod
    def from_cursor(cls, cursor: dict[str, Any]) -> Self:
        parse = datetime.fromisoformat
        since, planned_at, swept_at = map(parse, cursor["dates"])
        windows = (Window(parse(a), parse(b), *progress) for a, b, *progress in cursor["windows"])
        return cls(since, planned_at, swept_at, tuple(windows))


def whole_minute(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(second=0, microsecond=0)
