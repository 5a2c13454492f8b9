"""What is left of a listing's pages and what is lost, as a source's cursor keeps it."""

from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from django.utils import timezone


class Goal(StrEnum):
    FIRST = "first"  # a first collection, which stops at its limit
    CATCH_UP = "catch_up"  # on until known entries are met
    REJUDGE = "rejudge"  # on to the limit, so that new settings judge what was dropped
    OLDER = "older"  # on to the end, as an editor asked


@dataclass(frozen=True, slots=True)
class UnreadPage:
    url: str  # empty for the first page
    number: int
    goal: str
    known_up_to: int = 0  # entries with a higher id came after the first page was read
    has_met_known: bool = False
    fault: str = ""  # why the last try failed


@dataclass(slots=True)
class PagingState:
    source: int | None = None  # a digest of the address that all this is about
    left: list[UnreadPage] = field(default_factory=list)
    older: str = ""  # the page at which a first collection stopped
    newest: str = ""  # the latest date on the first page
    missing: str = ""  # what the scraper says that the listing itself lacks
    lost: list[str] = field(default_factory=list)  # the dates between which it rolled over
    lost_after: int | None = None  # `known_up_to` when paging last failed to catch up

    @classmethod
    def of(cls, cursor: dict[str, Any]) -> Self:
        saved = cursor.get("paging", {})
        return cls(**saved | {"left": [UnreadPage(**page) for page in saved.get("left", [])]})

    def saved_in(self, cursor: dict[str, Any]) -> dict[str, Any]:
        return cursor | {"paging": asdict(self)}

    def without_gaps(self) -> Self:
        """Once an editor has accepted that what cannot be read is lost."""
        readable = [page for page in self.left if not page.fault]
        return replace(self, left=readable, missing="", lost=[])

    @property
    def gap(self) -> str:
        gaps = [self.missing]
        if self.lost:
            first, last = (timezone.localtime(datetime.fromisoformat(end)) for end in self.lost)
            gaps.append(
                f"Entries between {first:%Y-%m-%d %H:%M} and {last:%Y-%m-%d %H:%M %Z} may be "
                "missing: the listing had nothing in common with the one before."
            )
        for page in self.left:
            if page.fault:
                gaps.append(f"Page {page.number} of the listing was not read. {page.fault}")
            elif page.goal == Goal.CATCH_UP:
                gaps.append(f"The listing is not read yet from page {page.number} on.")
        return " ".join(filter(None, gaps))
