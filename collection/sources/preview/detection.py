"""Works out what an address is, and lists it as a run would."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from collection.extraction import readers
from collection.extraction.results import Survey
from collection.models import Condition, ScraperSetting
from collection.models.secret_headers import split_credentials
from collection.models.source import LONGEST_URL
from collection.scrapers.sitemap_lookup import is_sitemap, propose_for_sitemap
from collection.sources.naming import arxiv_api_fields, web_address
from collection.sources.preview.blogs import as_blog, as_sitemap
from collection.sources.preview.drafts import Detection, SingleArticleError, draft, listed, redraft
from collection.sources.preview.previewer import OutOfTimeError, Previewer
from collection.web.client import FEED, PAGE
from collection.web.download import Download
from collection.web.errors import FetchError, StatusError, UnusableError
from processing.models import SourceType

MOST_FEEDS_TRIED = 3
USUAL_FEED_PATHS = ("/feed", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")

_FEED_OF_AN_ARTICLE = "The address is a single article's. This is the feed of its site."
_ARXIV_REPLY_ID = re.compile(rb"<id>https?://arxiv\.org/api/")
_QUERY_IN_TITLE = re.compile(r"search_query=[^&]*")
_FIRST_TELLING_TAG = re.compile(
    rb"<(?:rss|feed|rdf:rdf|(?P<page>!doctype html|html|head|body|div|a))[\s>]", re.IGNORECASE
)


def detect(
    previewer: Previewer,
    typed: str,
    wanted_type: str = "",
    *,
    use_browser: bool = False,
    path_prefix: str = "",
) -> Detection:
    """Raises FetchError when there is nothing to collect, or nothing of the wanted type."""
    source = draft(typed)
    if source.source_type == SourceType.ARXIV and wanted_type in ("", SourceType.ARXIV):
        return listed(previewer, source)
    if wanted_type == SourceType.ARXIV:
        return listed(previewer, redraft(source, **arxiv_api_fields(source.url)))
    if source.source_type == SourceType.ARXIV:  # but it is wanted as something else
        url, _ = split_credentials(web_address(typed))
        source = redraft(source, source_type=SourceType.RSS, url=url)

    source.use_browser, source.path_prefix = use_browser, path_prefix
    download = _download(previewer, source, typed, wanted_type)
    if wanted_type != SourceType.RSS and is_sitemap(download):
        proposal = previewer.call(propose_for_sitemap, previewer.web, download, source.secrets)
        return as_sitemap(previewer, source, proposal)
    if wanted_type == SourceType.BLOG:
        return as_blog(previewer, source, download, previewer.survey(source, download))
    if download.body.getvalue().lstrip().startswith(b"%PDF-"):
        raise SingleArticleError
    if not wanted_type and _answers_as_arxiv(previewer, download):
        return _as_arxiv(previewer, source, download)
    try:
        return _as_feed(previewer, source)
    except UnusableError:
        if not _is_web_page(download) or (wanted_type and previewer.is_offline):
            raise
    return _from_page(previewer, source, download, wanted_type)


def _download(
    previewer: Previewer, source: ScraperSetting, typed: str, wanted_type: str
) -> Download:
    """Tries http after https, if the scheme was only a guess and no login would be exposed."""
    policy = PAGE if wanted_type == SourceType.BLOG else FEED
    try:
        return previewer.call(previewer.web.get, source.url, policy, source.secrets)
    except FetchError as error:
        is_guess = source.url.startswith("https:") and "https:" not in typed.lower()
        no_answer = error.condition == Condition.UNREACHABLE and not isinstance(error, StatusError)
        if is_guess and no_answer and not source.secret_headers:
            source.url = source.url.replace("https:", "http:", 1)
            with suppress(FetchError):
                return previewer.call(previewer.web.get, source.url, policy)
        raise


def _from_page(
    previewer: Previewer, page: ScraperSetting, download: Download, wanted_type: str
) -> Detection:
    survey = previewer.survey(page, download)
    if previewer.is_offline:
        _refuse_an_article(survey)
        notes = [f"The page names a feed, which was not read: {url}" for url in survey.feed_urls]
        return replace(as_blog(previewer, page, download, survey), notes=tuple(notes[:1]))

    feed_urls = list(survey.feed_urls[:MOST_FEEDS_TRIED])
    if wanted_type or not survey.links:
        feed_urls += [urljoin(download.url, path) for path in USUAL_FEED_PATHS]
    if feed := _first_working_feed(previewer, redraft(page, source=survey.site_name), feed_urls):
        if survey.is_article:
            return replace(feed, notes=(_FEED_OF_AN_ARTICLE,), is_from_article=True)
        return replace(feed, page_url=page.url if survey.links else "")
    if wanted_type:
        raise UnusableError("The address is a web page, and no feed of its site could be read.")
    _refuse_an_article(survey)
    blog = as_blog(previewer, page, download, survey)
    notes = [f"The page's feed gives no entries: {url}" for url in survey.feed_urls[:1]]
    return replace(blog, notes=(*notes, *blog.notes))


def _refuse_an_article(survey: Survey) -> None:
    if survey.is_article:
        raise SingleArticleError(survey.listing_urls)


def _first_working_feed(
    previewer: Previewer, page: ScraperSetting, urls: Iterable[str]
) -> Detection | None:
    for url in dict.fromkeys(url for url in urls if len(url) <= LONGEST_URL):
        try:
            feed = _as_feed(previewer, redraft(page, url=split_credentials(url)[0]))
        except OutOfTimeError:
            raise
        except FetchError:
            continue
        if feed.listing.jobs:
            return feed
    return None


def _as_feed(previewer: Previewer, source: ScraperSetting) -> Detection:
    listing = listed(previewer, source).listing
    name, url = listing.title or source.source, listing.moved_to or source.url
    return Detection(redraft(source, source=name, url=url), listing)


def _as_arxiv(previewer: Previewer, source: ScraperSetting, download: Download) -> Detection:
    fields = arxiv_api_fields(source.url)
    if not fields["arxiv_query"]:  # a reply's title repeats the query that it answers
        title = previewer.call(previewer.parsers.read, readers.feed, download).title
        if query := _QUERY_IN_TITLE.search(title):
            fields = arxiv_api_fields(urlsplit(source.url)._replace(query=query[0]).geturl())
    return listed(previewer, redraft(source, **fields))


def _answers_as_arxiv(previewer: Previewer, download: Download) -> bool:
    """Other feeds state a total too, but only arXiv's has papers or an id under its API."""
    if b"totalResults" not in (body := download.body.getvalue()):
        return False
    if _ARXIV_REPLY_ID.search(body):
        return True
    try:
        return bool(previewer.call(previewer.parsers.read, readers.arxiv_reply, download).papers)
    except UnusableError:
        return False


def _is_web_page(download: Download) -> bool:
    """If not, why it is no feed is the most useful thing to say about it."""
    body = download.body.getvalue().replace(b"\0", b"")  # NULs come with UTF-16
    first = _FIRST_TELLING_TAG.search(body)
    return bool(first and first["page"])
