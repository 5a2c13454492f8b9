import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self
from uuid import UUID

from django.core.exceptions import ValidationError

BAD_CURSOR = "The cursor in this address is damaged, or belongs to another order."

_STAMP = "%Y%m%d%H%M%S%f"
_TEXT = re.compile(
    r"(?P<part>[a-z]?)(?P<time>\d{20})?-(?P<pk>[0-9a-f]{32})"
    r"(?:-(?P<walk>[0-9a-f]{32})\.(?P<position>\d{1,9}))?"
)


@dataclass(frozen=True, slots=True)
class Cursor:
    """An article's place in a list. The article need not be in it any more."""

    pk: UUID
    time: datetime | None = None
    part: str = ""  # which part of the list that time sorts
    walk: UUID | None = None  # in a ranked list, which has positions in place of times
    position: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _TEXT.fullmatch(text)):
            raise ValidationError(BAD_CURSOR)
        part, stamp, pk, walk, position = found.groups()
        try:
            time = datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC) if stamp else None
        except ValueError:
            raise ValidationError(BAD_CURSOR) from None
        return cls(UUID(pk), time, part, UUID(walk) if walk else None, int(position or 0))

    def __str__(self) -> str:
        stamp = f"{self.time.astimezone(UTC):{_STAMP}}".zfill(20) if self.time else ""
        place = f"-{self.walk.hex}.{self.position}" if self.walk else ""
        return f"{self.part}{stamp}-{self.pk.hex}{place}"

    @property
    def start(self) -> Self | None:
        """What leads to the first page of this list, as it was shown."""
        return replace(self, position=0) if self.walk else None
