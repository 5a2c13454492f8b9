"""“Test”: what a run would make of a source's values, saved or not."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from collection.extraction.results import Suggestion
from collection.models import Condition, Reason, ScraperSetting
from collection.pipeline.source_run import known_posts
from collection.scrapers.base import Scraper
from collection.scrapers.values import Listing, ScrapedArticle, ScrapeJob
from collection.sources.preview.previewer import OutOfTimeError, Previewer, open_previewer
from collection.web.client import PAGE
from collection.web.errors import FetchError
from processing.ingest.dedup import DedupService
from processing.keywords import KeywordFilter, KeywordMatch
from processing.models import Alias
from processing.models.url_hash import UrlHash

SAMPLES = 3
POSTS_JUDGED = 10  # keywords judge a post by its text, which takes a request for each

_PAGE_WITHOUT_POSTS = {Condition.NO_LINKS, Condition.UNREADABLE}


@dataclass(frozen=True, slots=True)
class Sample:
    job: ScrapeJob
    article: ScrapedArticle | None
    error: FetchError | None = None


@dataclass(frozen=True, slots=True)
class TestedEntry:
    job: ScrapeJob
    text: str  # what the keywords saw, besides the title
    match: KeywordMatch | None  # None for a post that was not fetched

    @property
    def is_kept(self) -> bool:
        return bool(self.match and self.match.kept)


@dataclass(frozen=True, slots=True)
class Trial:
    keywords: KeywordFilter
    listing: Listing | None = None
    error: FetchError | None = None
    entries: Sequence[TestedEntry] = ()
    samples: Sequence[Sample] = ()
    suggestions: Sequence[Suggestion] = ()
    stored_urls: Collection[str] = ()  # a run leaves these as they are

    @property
    def needs_browser(self) -> bool:
        if self.error:
            return self.error.condition == Condition.NEEDS_JAVASCRIPT
        return any(s.error and s.error.reason == Reason.NEEDS_JAVASCRIPT for s in self.samples)


def try_out(source: ScraperSetting) -> Trial:
    keywords = KeywordFilter(source.effective_keywords)
    known_urls = known_posts(source) if source.pk else set()
    with open_previewer() as previewer:
        scraper = previewer.scraper(source, known_urls)
        try:
            listing = previewer.call(scraper.discover)
        except FetchError as error:
            has_page = error.condition in _PAGE_WITHOUT_POSTS
            suggestions = _suggestions(previewer, scraper, known_urls) if has_page else ()
            return Trial(keywords, error=error, suggestions=suggestions)
        suggestions = _suggestions(previewer, scraper, known_urls) if listing.matches else ()
        needs_text = scraper.judges_by_text and bool(keywords.wanted or keywords.unwanted)
        candidates = (
            j for j in listing.jobs if needs_text or _judge(j, j.as_listed(), keywords).is_kept
        )
        jobs = list(islice(candidates, POSTS_JUDGED if needs_text else SAMPLES))
        samples = _samples(previewer, scraper, jobs)

    fetched = {sample.job.url: sample.article for sample in samples}
    stored = _stored_among([job.url for job in listing.jobs if not job.entry_key])
    entries = [
        _judge(job, fetched.get(job.url) if needs_text else job.as_listed(), keywords)
        for job in listing.jobs
    ]
    dropped = {entry.job.url for entry in entries if entry.match and not entry.is_kept}
    shown = [s for s in samples if not needs_text or s.job.url not in dropped][:SAMPLES]
    return Trial(keywords, listing, None, entries, shown, suggestions, stored)


def _samples(previewer: Previewer, scraper: Scraper, jobs: Sequence[ScrapeJob]) -> list[Sample]:
    samples: list[Sample] = []
    for job in jobs:
        if samples and scraper.fetches == "PDF":  # arXiv's pace allows one at most
            samples.append(Sample(job, job.as_listed()))
            continue
        try:
            samples.append(Sample(job, previewer.call(scraper.fetch, job)))
        except FetchError as error:
            fallback = job.fallback(str(error), for_good=error.permanent)
            samples.append(Sample(job, fallback, error))
            if isinstance(error, OutOfTimeError):
                break
    return samples


def _judge(job: ScrapeJob, article: ScrapedArticle | None, keywords: KeywordFilter) -> TestedEntry:
    if not article:
        return TestedEntry(job, job.summary, None)
    title, text = job.texts_to_match(article)
    return TestedEntry(job, text, keywords.match(title, text))


def _stored_among(urls: Collection[str]) -> set[str]:
    hashes = {url: UrlHash.from_url(url).value for url in urls} | Alias.objects.resolve(urls)
    known = DedupService().ids(list(hashes.values()))
    return {url for url, url_hash in hashes.items() if url_hash in known}


def _suggestions(
    previewer: Previewer, scraper: Scraper, known_urls: Collection[str]
) -> Sequence[Suggestion]:
    """Links selectors that work on the page, other than the source's own."""
    source = scraper.setting
    if "links" in scraper.setting_names:
        with suppress(FetchError):
            page = previewer.call(previewer.web.get, source.url, PAGE, source.secrets)
            in_use = (source.selectors or {}).get("links")
            return [
                s for s in previewer.survey(source, page, known_urls).links if s.selector != in_use
            ]
    return ()
