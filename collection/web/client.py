"""Gets a document politely: robots.txt, pacing and pauses, on every hop of a redirect."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from http import HTTPStatus
from uuid import UUID

from django.utils import timezone
from urllib3.util.request import ACCEPT_ENCODING

from collection.models.secret_headers import SecretHeaders, split_credentials
from collection.web.arxiv_pace import arxiv_interval, arxiv_turn
from collection.web.download import Download
from collection.web.errors import RateLimitedError, RefusedError, StatusError, UnusableError
from collection.web.exchange import REDIRECTS, Exchange, RequestPolicy
from collection.web.pacing import (
    ARXIV,
    CONNECTIONS_PER_HOST,
    LONGEST_CRAWL_DELAY,
    HostThrottle,
    HostThrottles,
    host_name,
)
from collection.web.robots import Robots
from processing.network.retry_after import retry_after
from processing.network.transport import Transport, user_agent
from processing.text.links import absolute_url

MAX_REDIRECTS = 10
ARXIV_PAUSE_AFTER_403 = timedelta(hours=1)  # arXiv takes further requests for an attack

_HTML = "text/html, application/xhtml+xml"
_FEEDS = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9"

# An address that an editor entered is a subscription, and arXiv's API has terms of its own.
FEED = RequestPolicy(f"{_FEEDS}, */*;q=0.5", obeys_robots=False)
ARXIV_QUERY = RequestPolicy(
    "application/atom+xml", obeys_robots=False, patience=4, at_arxiv_pace=True
)
ARXIV_PDF = RequestPolicy("application/pdf, */*;q=0.5", patience=4, at_arxiv_pace=True)
PAGE = RequestPolicy(f"{_HTML}, */*;q=0.8", size_share=0.3)
_ROBOTS = RequestPolicy("text/plain, */*;q=0.5", obeys_robots=False, size_share=0.3, truncates=True)

_PERMANENT = {HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT}
_NO_SECRETS = SecretHeaders()


class WebClient:
    """Shared by all the threads of a run. `get` returns a 2xx or 304, or raises FetchError."""

    def __init__(self, token: UUID) -> None:
        self.throttles = HostThrottles()
        self._token = token
        self._robots = Robots()
        self._transport = Transport(CONNECTIONS_PER_HOST)
        self._headers = {"User-Agent": user_agent(), "Accept-Encoding": ACCEPT_ENCODING}

    def get(
        self,
        url: str,
        policy: RequestPolicy,
        secrets: SecretHeaders = _NO_SECRETS,
        headers: dict[str, str] | None = None,
    ) -> Download:
        if not absolute_url(url, ""):
            raise RefusedError("Only http and https addresses are fetched.")
        exchange = Exchange(self._transport, policy)
        common = self._headers | {"Accept": policy.accept} | (headers or {})
        moved_to, is_permanent = "", True
        for _ in range(MAX_REDIRECTS + 1):
            crawl_delay = self._consult_robots(url, policy, secrets)
            download = self._request(exchange, url, policy, common | secrets.for_url(url))
            if download.status not in REDIRECTS:
                self._rest_if_long(url, crawl_delay)
                return replace(_checked(download), moved_to=moved_to)
            url = _location(download)
            is_permanent = is_permanent and download.status in _PERMANENT
            moved_to = url if is_permanent else moved_to
        raise UnusableError(f"The address redirects more than {MAX_REDIRECTS} times.")

    def close(self) -> None:
        self.throttles.close()
        self._transport.close()

    def _consult_robots(self, url: str, policy: RequestPolicy, secrets: SecretHeaders) -> float:
        if not policy.obeys_robots:
            return 0
        robots = replace(_ROBOTS, at_arxiv_pace=True) if policy.at_arxiv_pace else _ROBOTS
        crawl_delay = self._robots.check(url, partial(self.get, policy=robots, secrets=secrets))
        self.throttles[host_name(url)].slow_down(crawl_delay)
        return crawl_delay

    def _rest_if_long(self, url: str, crawl_delay: float) -> None:
        if crawl_delay > LONGEST_CRAWL_DELAY:
            self.throttles[host_name(url)].pause(timezone.now() + timedelta(seconds=crawl_delay))

    def _request(
        self, exchange: Exchange, url: str, policy: RequestPolicy, headers: dict[str, str]
    ) -> Download:
        throttle = self.throttles[host_name(url)]
        is_shared = (throttle.name == ARXIV or policy.at_arxiv_pace) and arxiv_interval(
            throttle.name
        )
        for is_last_try in (False, True):
            with throttle.turn(), arxiv_turn(throttle, self._token) if is_shared else nullcontext():
                download = exchange.get(url, headers)
                throttle.note_answer(is_refusal=download.status == HTTPStatus.TOO_MANY_REQUESTS)
                if not (until := _pause_asked_for(download, throttle)):
                    break
                throttle.pause(until)
            if is_last_try or throttle.is_paused:
                raise RateLimitedError(str(StatusError(download)), until)
        return download


def _checked(download: Download) -> Download:
    if download.status < HTTPStatus.MULTIPLE_CHOICES or download.status == HTTPStatus.NOT_MODIFIED:
        return download
    raise StatusError(download)


def _location(download: Download) -> str:
    # http.client reads header bytes as Latin-1, but browsers take this one for UTF-8.
    location = download.headers.get("Location", "").encode("latin-1").decode(errors="replace")
    if url := absolute_url(location, download.url):
        return split_credentials(url)[0]
    raise RefusedError("The server redirects to something that is not an http or https address.")


def _pause_asked_for(download: Download, throttle: HostThrottle) -> datetime | None:
    if download.status < HTTPStatus.BAD_REQUEST:
        return None
    now = timezone.now()
    if download.status == HTTPStatus.FORBIDDEN and throttle.name == ARXIV:
        return now + ARXIV_PAUSE_AFTER_403
    if StatusError(download).permanent and download.status not in (403, 406):
        return None
    wait = retry_after(download.headers)
    return None if wait is None else now + wait
