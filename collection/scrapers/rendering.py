"""Pages built by JavaScript: rendered until their content is there, then read as any other."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from collection.extraction import readers
from collection.extraction.results import BOT_CHECK, Entry, ExtractedPage, ListingPage, Survey
from collection.models import ScraperSetting
from collection.scrapers.context import ScraperContext
from collection.web.browser.browser import OpenPage
from collection.web.client import PAGE
from collection.web.download import Download
from collection.web.errors import BlockedPageError, UnusableError

# How long an idle page is given to show its content, and to answer "load more".
PATIENCE = 5
PATIENCE_FOR_MORE = 2
MAX_PRESSES = 200
LONGEST_NOTICE = 400  # characters

# What each press of "load more" brings is one page of the listing, with an address of this form.
_PRESSES_MARK = "#gleanery-more-"


def render_article(
    context: ScraperContext,
    setting: ScraperSetting,
    download: Download,
    plain: ExtractedPage,
    entry: Entry,
) -> tuple[Download, ExtractedPage]:
    if plain.has_article or plain.blocked_as == BOT_CHECK or not _is_html(download):
        return download, plain

    def read(state: Download) -> ExtractedPage:
        return context.parsers.read(readers.article, state, setting.filled_selectors, entry)

    with _open(context, setting, download) as page:
        state, article = _wait_for(page, read, _is_final)
        if len(article.text) < LONGEST_NOTICE:  # it may be the page's apology for that error
            page.raise_transient_error(of_any_origin=False)
    return _in_place_of(download, state), article


def render_survey(
    context: ScraperContext, setting: ScraperSetting, download: Download
) -> tuple[Download, Survey]:
    def read(state: Download) -> Survey:
        return context.parsers.read(readers.survey, state)

    _refuse_bot_check(context, download)
    with _open(context, setting, download) as page:
        state, survey = _wait_for(page, read, lambda found: bool(found.links))
    return _in_place_of(download, state), survey


def render_listing(
    context: ScraperContext, setting: ScraperSetting, page_url: str
) -> tuple[Download, ListingPage]:
    """The tab stays open for the next page. Once it is gone, the earlier presses are repeated."""
    url, _, mark = page_url.partition(_PRESSES_MARK)
    presses = int(mark) if mark.isdecimal() else 0
    if presses > MAX_PRESSES:
        raise UnusableError(f"“Load more” is pressed at most {MAX_PRESSES} times.")

    def read(state: Download) -> ListingPage:
        return context.parsers.read(readers.listing, state, setting.filled_selectors)

    opening = context.browser.resume(_owner(setting), (url, presses - 1))
    presses_left = 1 if opening else presses
    if not opening:
        download = context.web.get(url, PAGE, setting.secrets)
        _refuse_bot_check(context, download)
        opening = _open(context, setting, download)
    with opening as page:
        state, listing = _wait_for(page, read, lambda found: bool(found.entries))
        if not listing.entries:
            _refuse_bot_check(context, state)
            return state, listing
        for _ in range(presses_left):
            if not (more := _load_more(page, read, listing)):
                return state, replace(listing, next_page="")
            state, listing = more
        if not listing.next_page:
            page.bookmark = url, presses
            listing = replace(listing, next_page=f"{url}{_PRESSES_MARK}{presses + 1}")
        return state, listing


def _open(
    context: ScraperContext, setting: ScraperSetting, download: Download
) -> AbstractContextManager[OpenPage]:
    return context.browser.open(_owner(setting), setting.secrets, download)


def _in_place_of(download: Download, state: Download) -> Download:
    redirects = download.redirects + (download.url,) * (state.url != download.url)
    return replace(state, moved_to=download.moved_to, redirects=redirects)


def _is_final(page: ExtractedPage) -> bool:
    return page.has_article or page.blocked_as == BOT_CHECK


def _wait_for[T](
    page: OpenPage, read: Callable[[Download], T], is_complete: Callable[[T], bool]
) -> tuple[Download, T]:
    """The first state that is complete, or else the last."""
    for state in page.states(PATIENCE):
        if is_complete(result := read(state)):
            return state, result
    page.raise_transient_error(of_any_origin=True)
    return state, result


def _load_more(
    page: OpenPage, read: Callable[[Download], ListingPage], shown: ListingPage
) -> tuple[Download, ListingPage] | None:
    known = {entry.url for entry in shown.entries}
    page.load_more()
    for state in page.states(PATIENCE_FOR_MORE):
        listing = read(state)
        if any(entry.url not in known for entry in listing.entries):
            return state, listing
    page.raise_transient_error(of_any_origin=False)
    return None


def _refuse_bot_check(context: ScraperContext, download: Download) -> None:
    """Its script might pass it, and Gleanery does not try."""
    if context.parsers.read(readers.article, download, {}, Entry("", "")).blocked_as == BOT_CHECK:
        raise BlockedPageError(BOT_CHECK)


def _is_html(download: Download) -> bool:
    return "html" in download.headers.get("Content-Type", "html").lower()


def _owner(setting: ScraperSetting) -> tuple[object, str]:
    return setting.pk, setting.url  # a draft has no key yet
