"""Reads the article at a link: through refreshes, and on to its last page."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from collection.extraction.results import ExtractedPage
from collection.models import Condition, Reason
from collection.scrapers.values import ScrapedArticle, ScrapeJob
from collection.web.download import Download
from collection.web.errors import FetchError, UnusableError
from processing.models import TextSource
from processing.text.links import canonical_url, page_address, refresh_target

MAX_REFRESHES = 5
MAX_PAGES = 20
TEASER_SHARE = 0.5  # a page with less than this share of the feed's text is not the whole article

type ReadPage = Callable[[str], tuple[Download, ExtractedPage]]


def read_article(job: ScrapeJob, url: str, read: ReadPage) -> ScrapedArticle:
    reached, page = _follow_refreshes(url, read)
    page, note = _with_later_pages(reached, page, read) if page.next_page else (page, "")
    other_urls = {canonical_url(other) for other in (reached, page.canonical_url) if other}
    return replace(_combine(job, page, note), other_urls=tuple(sorted(other_urls)))


def _follow_refreshes(url: str, read: ReadPage) -> tuple[str, ExtractedPage]:
    for _ in range(MAX_REFRESHES + 1):
        download, page = read(url)
        header = "" if page.has_article else download.headers.get("Refresh", "")
        if not (url := page.refresh_url or refresh_target(header, download.url)):
            return download.url, _checked(page)
    raise UnusableError(f"The page redirects more than {MAX_REFRESHES} times.")


def _checked(page: ExtractedPage) -> ExtractedPage:
    if page.blocked_as:
        cause = f"The page is {page.blocked_as}, not the article."
        if page.is_temporary:
            raise FetchError(cause, reason=Reason.MAINTENANCE)
        reason = Reason.NEEDS_JAVASCRIPT if page.needs_javascript else Reason.BLOCKED_PAGE
        raise FetchError(cause, Condition.BLOCKED, permanent=True, reason=reason)
    if page.needs_javascript and not page.has_article:
        cause = "The page needs JavaScript to show its text."
        raise FetchError(cause, permanent=True, reason=Reason.NEEDS_JAVASCRIPT)
    if not page.text.strip():
        raise UnusableError("No text was found on the page.")
    return page


def _with_later_pages(url: str, first: ExtractedPage, read: ReadPage) -> tuple[ExtractedPage, str]:
    """The whole article, and a note if its end is missing. A transient fault is raised."""
    page, met, note = first, {page_address(url)}, ""
    paragraphs = first.text.split("\n\n")
    while page.next_page and page_address(page.next_page) not in met:
        if len(met) == MAX_PAGES:
            note = f"Only the first {MAX_PAGES} pages of the article were read."
            break
        met.add(page_address(page.next_page))
        try:
            page = _checked(read(page.next_page)[1])
        except FetchError as error:
            if not error.permanent:
                raise
            note = f"Page {len(met)} of the article was not read. {error}"
            break
        earlier = set(paragraphs)  # each page may repeat the standfirst
        further = [text for text in page.text.split("\n\n") if text not in earlier]
        if len(page.text) - sum(map(len, further)) > len(first.text) / 2 and page.text.startswith(
            paragraphs[0]
        ):
            break  # the article again, above another page of comments
        paragraphs += further
    return replace(first, text="\n\n".join(paragraphs)), note


def _combine(job: ScrapeJob, page: ExtractedPage, note: str) -> ScrapedArticle:
    """The editor's selectors come first, then what was listed, then the page's own word."""

    def choose(selector: str, listed: Any, on_page: Any) -> Any:
        return (on_page or listed) if page.matches.get(selector) else (listed or on_page)

    if len(page.text) < TEASER_SHARE * len(job.text) and not page.matches.get("content"):
        article = job.as_listed("The page has much less text than the feed.")
    else:
        article = job.as_listed(note)
        extra = article.extra | {"text_source": TextSource.PAGE.value}
        article = replace(article, content=page.text, extra=extra, prepared=page.prepared)
    listed_title = "" if job.title == job.url else job.title  # an entry that was only a link
    return replace(
        article,
        title=choose("title", listed_title, page.title) or job.url,
        published_at=choose("published", job.published_at, page.published_at),
        authors=choose("author", job.authors, page.authors),
        page=page,
    )
