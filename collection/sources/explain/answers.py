"""Scripts look for the verdict's word, so no sentence uses the word of another verdict."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from django.utils import timezone

MOST_ANSWERS = 20  # a podcast can list thousands of entries under one link

_FALLBACK = "The feed's text stood in for the page."


class Disposition(StrEnum):
    """In the order in which answers are given."""

    SOURCE = "source"
    STORED = "stored"
    BARRED = "barred by robots.txt"
    DUPLICATE = "duplicate"
    DELETED = "deleted"
    FAILED = "failed"
    WAITING = "waiting"
    FILTERED = "filtered"
    NEVER_LISTED = "never listed"


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: Disposition
    cause: str
    source: str = ""
    source_id: int | None = None
    next_try_at: datetime | None = None
    feed_text_stood_in: bool = False
    article_id: UUID | None = None
    title: str = ""
    given_up_entry_id: int | None = None  # which an editor may have tried again

    @property
    def details(self) -> str:
        retry = dated("The next try is due at", self.next_try_at)
        return sentences(self.cause, _FALLBACK * self.feed_text_stood_in, retry)


def dated(start: str, moment: datetime | None) -> str:
    return f"{start} {timezone.localtime(moment):%Y-%m-%d %H:%M %Z}." if moment else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
