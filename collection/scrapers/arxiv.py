"""arXiv's query API, and its papers' PDFs."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.utils import timezone
from django.utils.timesince import timeuntil

from collection.extraction import readers
from collection.extraction.arxiv_query import quote_query
from collection.extraction.results import ArxivReply, Entry, Paper
from collection.models import Reason, ScraperSetting
from collection.scrapers.arxiv_windows import ReadingPlan, Window, whole_minute
from collection.scrapers.base import Scraper
from collection.scrapers.context import ScraperContext
from collection.scrapers.throttling import arxiv_406_as_throttling
from collection.scrapers.values import Listing, ScrapeJob
from collection.web.arxiv_pace import arxiv_interval
from collection.web.client import ARXIV_QUERY
from collection.web.errors import FetchError, StatusError, UnusableError
from collection.web.pacing import ARXIV, host_name
from processing.text.links import paper_url

PAGE_SIZE = 500
RESULT_CAP = 10_000  # the server pages no further into one query
TRIES = 4
STALLS_BEFORE_GIVING_UP = 2  # look-backs and sweeps go over the same dates again anyway
ARXIV_CRAWL_DELAY = 15  # what its robots.txt asks; used only to say how long PDFs will take
SLICES_OF_ONE_RUN = timedelta(hours=1)


class EmptyPageError(FetchError):
    pass


class ArxivScraper(Scraper):
    setting_names = ("arxiv_query", "fetch_pdf", "pdf_if_relevant")
    fetches = "PDF"

    @classmethod
    def reads_pages(cls, setting: ScraperSetting) -> bool:
        return False

    def __init__(self, setting: ScraperSetting, context: ScraperContext, **options: Any) -> None:
        super().__init__(setting, context, **options)
        self._plan = self._plan_run()
        self._seen_in_window: set[str] = set()
        self._reread: set[Window] = set()
        self._stalled: list[Window] = []
        self._shortfall: EmptyPageError | None = None

    def discover(self, page_url: str = "") -> Listing:
        if self._shortfall and not self._plan.windows:
            raise self._shortfall
        window, *later = self._plan.windows
        try:
            reply = self._ask_patiently(window)
            left, papers = self._what_is_left(window, reply), reply.papers
        except EmptyPageError as error:
            # Should the total itself be wrong, this window must not bar the way to the others.
            self._shortfall, left, papers = error, [], ()
            self._seen_in_window.clear()
            if window.stalls < STALLS_BEFORE_GIVING_UP:
                self._stalled.append(replace(window, stalls=window.stalls + 1))
        self._plan = replace(self._plan, windows=(*left, *later))
        cursor = replace(self._plan, windows=(*self._plan.windows, *self._stalled)).as_cursor()
        has_more = bool(self._plan.windows or self._shortfall)
        return Listing(
            tuple(map(self._job_for, papers)), cursor, has_more=has_more, stands_alone=True
        )

    def look_up(self, arxiv_id: str) -> ScrapeJob:
        """One paper, whatever the source's query."""
        address = urlsplit(self.setting.url)._replace(query=urlencode({"id_list": arxiv_id}))
        if papers := self._get_reply(address.geturl()).papers:
            return self._job_for(papers[0])
        raise UnusableError(f"arXiv has no paper {arxiv_id}.")

    def wants_pdf(self, job: ScrapeJob) -> bool:
        return self.setting.fetch_pdf or super().wants_pdf(job)

    def forecast(self, jobs: int) -> str:
        host = host_name(self.setting.url)
        crawl_delay = ARXIV_CRAWL_DELAY if host == ARXIV else 0
        seconds = jobs * max(arxiv_interval(host), self.web.throttles[host].interval, crawl_delay)
        now = timezone.now()
        span = f"about {timeuntil(now + timedelta(seconds=seconds), now)}"
        return (
            f"{jobs} PDF{'s' * (jobs > 1)} to fetch, which will take "
            f"{'under a minute' if seconds < 60 else span} at arXiv's pace."
        )

    def _plan_run(self) -> ReadingPlan:
        now = timezone.now()
        if "dates" not in self.setting.cursor:
            return ReadingPlan.first(now)
        plan = ReadingPlan.from_cursor(self.setting.cursor)
        if self.settings_changed:  # offsets into another query's results mean nothing
            plan = replace(plan, windows=tuple(replace(w, offset=0) for w in plan.windows))
        # Were every slice to look back again, a long listing would never come to an end.
        carries_on = self.setting.unfinished and now - plan.planned_at < SLICES_OF_ONE_RUN
        return plan if plan.windows and carries_on else plan.extended(now)

    def _what_is_left(self, window: Window, reply: ArxivReply) -> list[Window]:
        repeated = [paper for paper in reply.papers if paper.arxiv_id in self._seen_in_window]
        self._seen_in_window.update(paper.arxiv_id for paper in reply.papers)
        can_split = window.first < window.last and _dated_within(window, reply.papers)
        if reply.total > RESULT_CAP and can_split:
            left = window.halves()
        else:
            # The sort has no tie-break: a paper that comes twice has pushed out one of its minute.
            ties = {Window(at, at) for at in _dated_within(window, repeated)} - self._reread
            self._reread |= ties
            offset = window.offset + reply.received
            is_stuck = len(repeated) == reply.received and not ties
            if offset < min(reply.total, RESULT_CAP) and not is_stuck:
                return [replace(window, offset=offset), *ties]
            left = list(ties)
        self._seen_in_window.clear()
        return left

    def _ask_patiently(self, window: Window) -> ArxivReply:
        throttle = self.web.throttles[host_name(self.setting.url)]
        for attempt in range(1, TRIES):
            try:
                return self._ask(window)
            except FetchError as error:
                if error.permanent or throttle.is_paused:
                    raise
            throttle.sleep(max(arxiv_interval(throttle.name), 0.1) * 2**attempt)
        return self._ask(window)

    def _get_reply(self, url: str) -> ArxivReply:
        try:
            with arxiv_406_as_throttling():
                download = self.web.get(url, ARXIV_QUERY, self.setting.secrets)
        except StatusError as error:
            if error.download.status == HTTPStatus.BAD_REQUEST:
                self.parsers.read(readers.arxiv_reply, error.download)  # raises arXiv's reason
            raise
        return self.parsers.read(readers.arxiv_reply, download)

    def _ask(self, window: Window) -> ArxivReply:
        reply = self._get_reply(self._address(window))
        if not reply.received and window.offset < reply.total:
            raise EmptyPageError(
                f"arXiv sent an empty page after {window.offset} of {reply.total} results."
            )
        return reply

    def _address(self, window: Window) -> str:
        parts = urlsplit(self.setting.url)
        parameters = dict(parse_qsl(parts.query))
        try:
            query = quote_query(self.setting.arxiv_query or parameters.get("search_query", ""))
        except ValueError as error:
            raise UnusableError(str(error)) from None
        parameters |= {
            "search_query": f"({query}) AND {window}" if query else str(window),
            "sortBy": "submittedDate",
            "sortOrder": "ascending",  # so that papers announced meanwhile shift nothing read
            "start": str(window.offset),
            "max_results": str(min(PAGE_SIZE, RESULT_CAP - window.offset)),
        }
        return parts._replace(query=urlencode(parameters)).geturl()

    def _job_for(self, paper: Paper) -> ScrapeJob:
        entry = Entry(
            url=paper_url(paper.arxiv_id),
            title=paper.title,
            text=paper.abstract,
            published_at=paper.published_at,
            authors=paper.authors,
        )
        lacks_pdf = self.setting.fetch_pdf and not paper.pdf_url
        return self.job_for(
            entry,
            arxiv_id=paper.arxiv_id,
            categories=list(paper.categories),
            pdf_url=paper.pdf_url,
            comment=paper.comment,
            doi=paper.doi,
            journal_ref=paper.journal_ref,
            no_page=Reason.NO_PDF.value if lacks_pdf else "",
        )


def _dated_within(window: Window, papers: Iterable[Paper]) -> set[datetime]:
    dates = (paper.published_at for paper in papers)
    return {whole_minute(date) for date in dates if date and date in window}
