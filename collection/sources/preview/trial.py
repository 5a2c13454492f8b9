"""“Test”: what a run would make of a source's values, saved or not."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from collection.extraction import readers
from collection.extraction.results import Suggestion
from collection.models import ScraperSetting
from collection.pipeline.source_run import known_posts
from collection.scrapers.base import Scraper
from collection.scrapers.blog import NoLinksError
from collection.scrapers.values import Listing, ScrapedArticle, ScrapeJob
from collection.sources.preview.previewer import OutOfTimeError, Previewer, open_previewer
from collection.web.client import PAGE
from collection.web.errors import FetchError
from processing.keywords import KeywordFilter, KeywordMatch
from processing.models import SourceType

SAMPLES = 3
POSTS_JUDGED = 10  # keywords judge a post by its text, which takes a request for each


@dataclass(frozen=True, slots=True)
class Sample:
    job: ScrapeJob
    article: ScrapedArticle | None
    error: str = ""


@dataclass(frozen=True, slots=True)
class TestedEntry:
    job: ScrapeJob
    text: str  # what the keywords saw, besides the title
    match: KeywordMatch | None  # None for a post that was not fetched


@dataclass(frozen=True, slots=True)
class Trial:
    keywords: KeywordFilter
    listing: Listing | None = None
    error: str = ""
    entries: Sequence[TestedEntry] = ()
    samples: Sequence[Sample] = ()
    suggestions: Sequence[Suggestion] = ()


def try_out(source: ScraperSetting) -> Trial:
    keywords = KeywordFilter(source.effective_keywords)
    known_urls = known_posts(source) if source.pk else set()
    with open_previewer() as previewer:
        scraper = previewer.scraper(source, known_urls)
        try:
            listing = previewer.call(scraper.discover)
        except FetchError as error:
            has_page = isinstance(error, NoLinksError)
            suggestions = _suggestions(previewer, source, known_urls) if has_page else ()
            return Trial(keywords, error=str(error), suggestions=suggestions)
        suggestions = _suggestions(previewer, source, known_urls)
        samples = _samples(previewer, scraper, _worth_fetching(source, listing.jobs, keywords))
    articles = {sample.job.url: sample.article for sample in samples}
    entries = [_judge(job, articles.get(job.url), keywords) for job in listing.jobs]
    return Trial(keywords, listing, "", entries, samples[:SAMPLES], suggestions)


def _worth_fetching(
    source: ScraperSetting, jobs: Sequence[ScrapeJob], keywords: KeywordFilter
) -> Sequence[ScrapeJob]:
    if source.source_type == SourceType.BLOG:
        return jobs[: POSTS_JUDGED if keywords.wanted or keywords.unwanted else SAMPLES]
    kept = [job for job in jobs if keywords.match(*job.texts_to_match(job.as_listed())).kept]
    return (kept or jobs)[:SAMPLES]


def _samples(previewer: Previewer, scraper: Scraper, jobs: Sequence[ScrapeJob]) -> list[Sample]:
    samples: list[Sample] = []
    for job in jobs:
        if samples and job.source_type == SourceType.ARXIV:  # its pace allows one PDF at most
            samples.append(Sample(job, job.as_listed()))
            continue
        try:
            samples.append(Sample(job, previewer.call(scraper.fetch, job)))
        except FetchError as error:
            fallback = job.fallback(str(error), for_good=error.permanent)
            samples.append(Sample(job, fallback, str(error)))
            if isinstance(error, OutOfTimeError):
                break
    return samples


def _judge(job: ScrapeJob, article: ScrapedArticle | None, keywords: KeywordFilter) -> TestedEntry:
    needs_text = job.source_type == SourceType.BLOG and (keywords.wanted or keywords.unwanted)
    if needs_text and not article:
        return TestedEntry(job, job.summary, None)
    title, text = job.texts_to_match(article or job.as_listed())
    return TestedEntry(job, text, keywords.match(title, text))


def _suggestions(
    previewer: Previewer, source: ScraperSetting, known_urls: Collection[str]
) -> Sequence[Suggestion]:
    """Links selectors that work on the page, other than the source's own."""
    if source.source_type == SourceType.BLOG:
        with suppress(FetchError):
            page = previewer.call(previewer.web.get, source.url, PAGE, source.secrets)
            survey = previewer.call(previewer.parsers.read, readers.survey, page, known_urls)
            in_use = (source.selectors or {}).get("links")
            return [found for found in survey.links if found.selector != in_use]
    return ()
