"""Collects one article that a person names: a page, a PDF or an arXiv paper."""

from dataclasses import replace

from django.core.exceptions import ValidationError

from collection.extraction.results import Entry
from collection.models import ARXIV_API, ListedEntry, ScraperSetting
from collection.pipeline import aliasing, delivery
from collection.pipeline.identity import link_key
from collection.scrapers.arxiv import ArxivScraper
from collection.scrapers.base import Scraper
from collection.scrapers.blog import BlogScraper
from collection.scrapers.context import ScraperContext, open_context
from collection.scrapers.routes import route
from collection.scrapers.values import ScrapedArticle, ScrapeJob
from collection.web.errors import FetchError
from processing.events import ArticleOutcome
from processing.ingest.dedup import DedupService
from processing.ingest.handlers import send_scraped
from processing.ingest.storage import attach_sections
from processing.models import (
    Alias,
    Article,
    FailedTask,
    Failure,
    SourceType,
    Stage,
    TextSource,
    Topic,
)
from processing.models.url_hash import UrlHash
from processing.text.digests import digest
from processing.text.links import arxiv_id, canonical_url, page_address, spellings

BY_HAND = "Added by hand"


def add_article(
    address: str, topic: Topic | None = None, *, title: str = "", text: str = ""
) -> tuple[Article, bool]:
    """Returns the article, and whether it is new. With `text`, no request is made.

    Raises FetchError if it cannot be read, and ValidationError if it was deleted.
    """
    url = canonical_url(address)
    entry = _entry_for(url)
    if known := _stored(entry):
        return known, False
    with open_context() as context:
        if arxiv_id(url) and not text:
            scraper = _arxiv_scraper(context, topic)
            job = scraper.look_up(arxiv_id(url))
            scraped = job.as_listed()
        else:
            job, scraped = _read(
                BlogScraper(_setting(SourceType.BLOG, "", topic), context), url, title, text
            )
    aliasing.recognise_fetched([(entry, job, scraped)])
    outcome = ArticleOutcome.DUPLICATE
    if not entry.duplicate_of:
        [outcome] = send_scraped([delivery.as_event(scraped, entry.url_hash, origin_id=None)])
    if not (article := _stored(entry)):
        raise FetchError("The article could not be saved; see the failure log.")
    aliasing.note_aliases([(entry, job, scraped)])
    return article, outcome == ArticleOutcome.NEW


def attach_pdf(url_hash: str) -> None:
    """For a paper that no source collects any more, or ever did."""
    if not (article := DedupService().find_all([url_hash]).get(url_hash)):
        return
    with open_context() as context:
        scraper = _arxiv_scraper(context, None)
        job = scraper.job(pdf_job(article), article.url)
        try:
            paper = scraper.fetch(job)
        except FetchError as error:
            failure = Failure(
                Stage.FETCH, article.origin_id, scraper.fetch_url(job), str(error), url_hash
            )
            FailedTask.objects.record(failure, max_attempts=1)
            return
    attach_sections(delivery.as_event(paper, url_hash, article.origin_id))
    delivery.resolve_failures([url_hash])


def pdf_job(article: Article) -> dict[str, str]:
    """The metadata of a job that fetches this paper's PDF. Empty if it is no paper."""
    paper = article.metadata.get("arxiv_id") or arxiv_id(article.url)
    url = article.metadata.get("pdf_url") or (paper and f"https://arxiv.org/pdf/{paper}")
    return {"wants_pdf": "yes", "arxiv_id": paper, "pdf_url": url} if paper else {}


def _entry_for(url: str) -> ListedEntry:
    """An unsaved entry, with the hash of the article at exactly this address if there is one."""
    page, dedup = page_address(url), DedupService()
    key = f"{digest(page, route(url)) % 2**64:016x}"
    plain, keyed = UrlHash.from_url(url).value, UrlHash.from_url(url, key).value
    hashes = [
        keyed,
        aliasing.listed_at([url])[url],
        *(UrlHash.from_url(u).value for u in spellings(url)),
    ]
    hashes += ListedEntry.objects.filter(link_key=link_key(url), url=url).values_list(
        "url_hash", flat=True
    )[:20]
    stored = dedup.find_all(hashes)
    same = [
        h for h, a in stored.items() if (page_address(a.url), route(a.url)) == (page, route(url))
    ]
    if found := [
        *same,
        *Alias.objects.resolve([] if route(url) else [url]).values(),
        *dedup.deleted(hashes),
    ]:
        return ListedEntry(url=url, url_hash=found[0])
    # The plain hash ignores letter case and fragments, so another article may have it.
    return (
        ListedEntry(url=url, url_hash=keyed, entry_key=key)
        if plain in stored
        else ListedEntry(url=url, url_hash=plain)
    )


def _stored(entry: ListedEntry) -> Article | None:
    if DedupService().deleted([entry.article_hash]):
        raise ValidationError("This article was deleted, so it is not collected again.")
    return DedupService().find_all([entry.article_hash]).get(entry.article_hash)


def _read(scraper: Scraper, url: str, title: str, text: str) -> tuple[ScrapeJob, ScrapedArticle]:
    job = scraper.job_for(Entry(url, title, text=text))
    if not text:
        return job, scraper.fetch(job)
    return job, replace(job.as_listed(), extra={"text_source": TextSource.PAGE.value})


def _arxiv_scraper(context: ScraperContext, topic: Topic | None) -> ArxivScraper:
    """It asks the server that the team's own arXiv sources ask, which may be a mirror."""
    sources = ScraperSetting.objects.filter(source_type=SourceType.ARXIV).order_by("-enabled", "pk")
    url = sources.values_list("url", flat=True).first() or ARXIV_API
    return ArxivScraper(_setting(SourceType.ARXIV, url, topic), context)


def _setting(source_type: str, url: str, topic: Topic | None) -> ScraperSetting:
    return ScraperSetting(source=BY_HAND, source_type=source_type, url=url, topic=topic)
