"""What scrapers hand to the pipeline."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from collection.extraction.results import Entry, ExtractedPage
from collection.models import Reason
from processing.models import SourceType, TextSource
from processing.text.preparation import Prepared

# Keys of a job's metadata that only collection needs. The others go on to the article.
_LISTING_KEYS = {
    *("title", "description", "text", "guid", "authors", "published"),
    *("no_page", "listed_link", "former_link", "cited_in", "wants_pdf"),
}
_WHY_NO_PAGE = {
    Reason.NO_LINK: "The entry has no link of its own.",
    Reason.SHARED_LINK: "Several entries share this link.",
    Reason.MEDIA: "The link leads to audio, video or an image.",
    Reason.NO_PDF: "arXiv lists no PDF for this paper.",
    Reason.COMPLETE: "",
}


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
    page: ExtractedPage | None = None  # what was read at the article's link
    other_urls: tuple[str, ...] = ()  # where the link led, and the page's canonical address
    prepared: Prepared | None = None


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
    link: str = ""  # what to request, if `url` is an earlier address or lacks a token
    prepared: Prepared | None = None  # its text, if a parser process has made that ready to store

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

    @property
    def no_page(self) -> str:
        """The Reason why there is no page to fetch, if there is none."""
        return str(self.metadata.get("no_page", ""))

    @property
    def listed_link(self) -> str:
        """The entry's link, if the feed also gave a better address for it."""
        return str(self.metadata.get("listed_link", ""))

    @property
    def is_citation(self) -> bool:
        """Whether this is someone else's article, on which the entry only comments."""
        return "cited_in" in self.metadata

    @property
    def keyword_text(self) -> str:
        """What keywords are matched on, besides the title, while the page is not fetched."""
        return str(self.metadata.get("cited_in", self.summary))

    def texts_to_match(self, article: ScrapedArticle) -> tuple[str, str]:
        """Keywords judge a post by its title and text, and anything else as it was listed."""
        if self.source_type == SourceType.BLOG:
            return article.title, article.content
        return self.title, self.keyword_text

    def without_page(self, reason: Reason) -> Self:
        return replace(self, metadata={"no_page": reason.value} | self.metadata)

    def as_entry(self) -> Entry:
        return Entry(self.url, self.title, "", self.summary, "", self.published_at, self.authors)

    def fallback(self, cause: str, *, for_good: bool) -> ScrapedArticle | None:
        """What is stored when the page cannot be had, or is no longer waited for.

        A paper does not wait for its PDF. A bare link on a blog is not an article.
        """
        has_enough = self.text or (self.source_type == SourceType.RSS and not self.is_citation)
        is_paper = self.source_type == SourceType.ARXIV
        return self.as_listed(cause) if is_paper or (for_good and has_enough) else None

    def as_listed(self, cause: str = "") -> ScrapedArticle:
        """The article from the listing alone, with the cause of there being nothing more."""
        extra = {key: value for key, value in self.metadata.items() if key not in _LISTING_KEYS}
        is_paper = self.source_type == SourceType.ARXIV
        extra["text_source"] = (TextSource.ABSTRACT if is_paper else TextSource.FEED).value
        if cause := cause or (self.no_page and _WHY_NO_PAGE[Reason(self.no_page)]):
            extra["pdf_error" if is_paper else "text_note"] = cause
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
            prepared=self.prepared,
        )


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of what a source lists."""

    jobs: tuple[ScrapeJob, ...]
    cursor: dict[str, Any]  # to be saved once the jobs are safe
    warning: str | None = ""  # None when nothing was read, so that the last warning stands
    gap: str = ""  # says so if part of the listing itself is missing
    moved_to: str = ""
    title: str = ""
    matches: dict[str, int] = field(default_factory=dict)
    proposed_selectors: dict[str, str] = field(default_factory=dict)  # for those that broke

    # A listing of linked pages names the next one, and the pipeline decides whether to go on.
    next_page: str = ""
    stands_alone: bool = False  # it need have nothing in common with the listing before it

    # A scraper that pages by itself says how far it is.
    has_more: bool = False
    has_older: bool | None = None  # it leaves older entries out until an editor asks for them
    is_older: bool = False  # these entries are among those
