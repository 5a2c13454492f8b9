"""What a briefing says, apart from its format. An issue keeps this as JSON."""

from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from typing import Any, Self

from django.utils import timezone

from processing.delivery.records import Record, excerpt, link_of

EXCERPT_LENGTH = 320
MOST_AUTHORS = 3


@dataclass(frozen=True, slots=True)
class BriefingItem:
    id: str
    story: str
    title: str
    url: str  # empty unless it is http or https
    source: str
    authors: list[str]
    date: str | None
    summary: str
    excerpt: str  # only if there is no summary
    key_points: list[str]

    @classmethod
    def of(cls, record: Record) -> Self:
        analysis, time = record["analysis"], record["published_at"] or record["scraped_at"]
        return cls(
            id=record["id"],
            story=record["story"],
            title=record["title"] or record["url"],
            url=link_of(record),
            source=record["source_name"],
            authors=record["authors"],
            date=time and timezone.localdate(datetime.fromisoformat(time)).isoformat(),
            summary=analysis["summary"],
            excerpt="" if analysis["summary"] else excerpt(record["content"], EXCERPT_LENGTH),
            key_points=analysis["key_points"],
        )

    @property
    def byline(self) -> str:
        many = len(self.authors) > MOST_AUTHORS
        authors = f"{self.authors[0]} et al." if many else ", ".join(self.authors)
        parts = dict.fromkeys([self.source, authors, self.date and _spelled(self.date)])
        return " · ".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Section:
    topic: str | None  # none in one topic's briefing, and for articles that have none
    items: list[BriefingItem]


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    introduction: str
    topic: str | None
    number: int
    date: str
    sections: list[Section]
    draft_notes: list[str] | None = None  # none once it is issued

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        sections = [
            Section(section["topic"], [BriefingItem(**item) for item in section["items"]])
            for section in stored["sections"]
        ]
        return replace(cls(**stored), sections=sections)

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "draft_notes"}

    @property
    def items(self) -> list[BriefingItem]:
        return [item for section in self.sections for item in section.items]

    @property
    def headed_sections(self) -> list[tuple[str, list[BriefingItem]]]:
        """Headings are empty where there is no topic to tell from another."""
        other = "Other" if len(self.sections) > 1 else ""
        return [(section.topic or other, section.items) for section in self.sections]

    @property
    def dateline(self) -> str:
        number = f"No. {self.number}" if self.draft_notes is None else f"Draft of no. {self.number}"
        return " · ".join(filter(None, [self.topic, number, _spelled(self.date)]))


def _spelled(iso_day: str) -> str:
    day = date.fromisoformat(iso_day)
    return f"{day.day} {day:%B} {day.year}"
