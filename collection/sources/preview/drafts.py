"""Unsaved sources, and what was found at their addresses."""

from dataclasses import dataclass
from typing import Any

from collection.extraction.results import Suggestion
from collection.models import ScraperSetting
from collection.scrapers.values import Listing
from collection.sources.naming import source_fields
from collection.sources.preview.previewer import Previewer, goes_on
from collection.web.errors import UnusableError


@dataclass(frozen=True, slots=True)
class Detection:
    source: ScraperSetting  # unsaved, under a name that may be taken
    listing: Listing
    suggestions: tuple[Suggestion, ...] = ()  # for a blog's links; the first is in use
    page_url: str = ""  # the page that led to this feed, if it also lists posts itself
    notes: tuple[str, ...] = ()
    is_from_article: bool = False  # the address was one article's, and this is its site's feed
    needs_browser: bool = False  # its pages are built by JavaScript

    @property
    def has_more(self) -> bool:
        return goes_on(self.listing)


class SingleArticleError(UnusableError):
    def __init__(self, listing_urls: tuple[str, ...] = ()) -> None:
        super().__init__("This is a single article, not a feed or a list of posts.")
        self.listing_urls = listing_urls  # where its site may list its posts


class NeedsBrowserError(UnusableError):
    def __init__(self) -> None:
        super().__init__("The page needs JavaScript to show its posts.")


def draft(typed: str) -> ScraperSetting:
    """The source as far as the address alone tells. Raises ValidationError if it is none."""
    source = ScraperSetting(**source_fields(typed))
    source.hide_credentials()
    return source


def listed(previewer: Previewer, source: ScraperSetting) -> Detection:
    return Detection(source, previewer.call(previewer.scraper(source).discover))


def redraft(source: ScraperSetting, /, **fields: Any) -> ScraperSetting:
    """A new draft. It keeps the login only if that is for the new address too."""
    kept: dict[str, Any] = {
        "source": source.source,
        "source_type": source.source_type,
        "url": source.url,
    }
    kept |= {"use_browser": source.use_browser}
    changed = ScraperSetting(**kept | fields)
    changed.set_secret_headers(source.secrets.for_url(changed.url))
    return changed
