"""What a file may say of an article: the keys of an exported record, nearly all optional."""

from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Self
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils import timezone
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    field_validator,
    model_validator,
)

from processing.models import SourceType, Verdict
from processing.models.topic import validate_topic_name
from processing.models.url_hash import UrlHash
from processing.query.values import choice
from processing.review.findings import Findings
from processing.text.cleaning import one_line
from processing.text.links import absolute_url, canonical_url

_YEARS = range(1000, 9999)  # the first and last that Python knows overflow in some time zones


def _aware(moment: datetime) -> datetime:
    if moment.year not in _YEARS:
        raise ValueError("the year is out of range")
    return moment if moment.tzinfo else timezone.make_aware(moment)


def _iso(value: Any) -> datetime:
    """Stricter than pydantic, which would take the year 2024 for seconds since 1970."""
    try:
        return value if isinstance(value, datetime) else datetime.fromisoformat(value.strip())
    except AttributeError, ValueError:
        raise ValueError("write the date as 2026-05-29 or 2026-05-29T09:00:00Z") from None


def _verdict(typed: Any) -> str:
    try:
        return choice(Verdict, str(typed), "a verdict")
    except ValidationError as error:
        raise ValueError(error.messages[0]) from None


def _topic_name(name: str) -> str:
    """Names such as "null", which no topic may have, mean none."""
    try:
        validate_topic_name(name)
    except ValidationError:
        return ""
    return name


Moment = Annotated[datetime, BeforeValidator(_iso), AfterValidator(_aware)]
Line = Annotated[str, AfterValidator(one_line)]
Name = Annotated[Line, Field(max_length=200)]
TopicName = Annotated[Name, AfterValidator(_topic_name)]


class _Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _leave_out_blanks(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            raise ValueError("it must be an object")
        return {key: value for key, value in keys.items() if value is not None and value != ""}


class PaperRecord(_Part):
    arxiv_id: Annotated[Line, Field(max_length=64)] | None = None
    authors: list[Line] = []
    pdf_available: bool = False
    sections: dict[str, str] = {}


class AnalysisRecord(_Part):
    verdict: Annotated[Verdict, BeforeValidator(_verdict)]
    summary: str = ""
    key_points: list[str] = []
    tags: list[str] = []
    author: Name = ""
    model: Name = ""
    to_check: bool = False
    unread: bool = False
    decision: UUID | None = None
    saved_at: Moment | None = None

    @property
    def findings(self) -> Findings:
        return Findings(self.verdict, self.summary, self.key_points, self.tags)

    @model_validator(mode="after")
    def _keep_to_limits(self) -> Self:
        try:
            self.findings.cleaned()
        except ValidationError as error:
            raise ValueError(
                "; ".join(f"{key}: {faults[0]}" for key, faults in error.message_dict.items())
            ) from None
        return self

    @field_validator("saved_at")
    @classmethod
    def _not_later_than_now(cls, moment: datetime) -> datetime:
        # A decision dated ahead would make a program that polls skip all until then.
        return min(moment, timezone.now())


class ArticleRecord(_Part):
    url: Line
    title: Line = ""
    id: UUID | None = None
    url_hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] = ""
    story: UUID | None = None
    source: SourceType | None = None
    source_name: Name = ""
    sources: list[Name] = []
    topic: TopicName = ""
    topics: list[TopicName] = []
    content: str = ""
    published_at: Moment | None = None
    scraped_at: Moment | None = None
    authors: list[Line] = []
    metadata: dict[str, Any] = {}
    arxiv: PaperRecord | None = None
    analysis: AnalysisRecord | None = None

    @field_validator("id", "story", mode="wrap")
    @classmethod
    def _ignore_foreign_id(cls, value: Any, parse: Any) -> Any:
        """Other programs number their records in their own way."""
        try:
            return parse(value)
        except ValueError:
            return None

    @model_validator(mode="after")
    def _identify(self) -> Self:
        if self.url_hash:  # exported by Gleanery, and so taken as it was stored
            return self
        if not self.title:
            raise ValueError("it has no title")
        if not absolute_url(self.url, ""):
            raise ValueError(f"“{self.url[:200]}” is not an http or https address")
        self.url = canonical_url(self.url)
        self.url_hash = UrlHash.from_url(self.url).value
        return self

    @cached_property
    def topic_names(self) -> list[str]:
        return list(filter(None, [self.topic, *self.topics]))

    @cached_property
    def source_names(self) -> list[str]:
        return list(filter(None, [self.source_name, *self.sources]))

    @property
    def owns_its_url(self) -> bool:
        with suppress(ValueError):
            return self.url_hash == UrlHash.from_url(self.url).value
        return False
