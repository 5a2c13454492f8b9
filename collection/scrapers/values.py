"""What scrapers hand to the pipeline."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from collection.extraction.results import Entry, ExtractedPage
from processing.models import SourceType, TextSource

# Keys of a job's metadata that only collection needs. The others go on to the article.
_LISTING_KEYS = {"title", "description", "text", "guid", "authors", "published", "no_page"}

NO_LINK = "The entry has no link of its own."


@dataclass(frozen=True, slots=True)
class ScrapedArticle:
    url: str
    title: str
    content: str
    source: str
    source_type: str
    topic_id: UUID | None
    published_at: datetime | None
    authors: tuple[str, ...]
    extra: dict[str, Any]
    page: ExtractedPage | None = None  # what was read, when the text came from the article's page


@dataclass(frozen=True, slots=True)
class ScrapeJob:
    """One listed entry. `metadata` is plain JSON, so that the job can wait in the database."""

    url: str
    source: str
    source_type: str
    topic_id: UUID | None = None
    prompt_override: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    entry_key: str = ""

    @property
    def title(self) -> str:
        return str(self.metadata.get("title", ""))

    @property
    def text(self) -> str:
        return str(self.metadata.get("text", ""))

    @property
    def summary(self) -> str:
        return str(self.metadata.get("description", self.text))

    @property
    def authors(self) -> tuple[str, ...]:
        return tuple(self.metadata.get("authors", ()))

    @property
    def published_at(self) -> datetime | None:
        published = self.metadata.get("published")
        return datetime.fromisoformat(published) if published else None

    def texts_to_match(self, article: ScrapedArticle) -> tuple[str, str]:
        """Keywords judge a post by its title and text, and anything else as it was listed."""
        if self.source_type == SourceType.BLOG:
            return article.title, article.content
        return self.title, self.summary

    def without_page(self, reason: str) -> Self:
        return replace(self, metadata={"no_page": reason} | self.metadata)

    def as_entry(self) -> Entry:
        return Entry(self.url, self.title, "", self.summary, "", self.published_at, self.authors)

    def fallback(self, reason: str, *, for_good: bool) -> ScrapedArticle | None:
        """What is stored now, when the page cannot be had.

        A paper does not wait for its PDF. A bare link on a blog is not an article.
        """
        has_enough = self.text or self.source_type == SourceType.RSS
        is_paper = self.source_type == SourceType.ARXIV
        return self.as_listed(reason) if is_paper or (for_good and has_enough) else None

    def as_listed(self, reason: str = "") -> ScrapedArticle:
        """The article from the listing alone, with the reason why there is nothing more."""
        extra = {key: value for key, value in self.metadata.items() if key not in _LISTING_KEYS}
        is_paper = self.source_type == SourceType.ARXIV
        extra["text_source"] = (TextSource.ABSTRACT if is_paper else TextSource.FEED).value
        if reason := reason or self.metadata.get("no_page", ""):
            extra["pdf_error" if is_paper else "text_note"] = reason
        return ScrapedArticle(
            url=self.url,
            title=self.title or self.url,
            content=self.text,
            source=self.source,
            source_type=self.source_type,
            topic_id=self.topic_id,
            published_at=self.published_at,
            authors=self.authors,
            extra=extra,
        )


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of what a source lists."""

    jobs: tuple[ScrapeJob, ...]
    cursor: dict[str, Any]  # to be saved once the jobs are safe
    has_more: bool = False
    warning: str | None = ""  # None when nothing was read, so the last warning stands
    moved_to: str = ""
    title: str = ""
    matches: dict[str, int] = field(default_factory=dict)
