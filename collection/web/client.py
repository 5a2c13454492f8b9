"""Gets a document politely: robots.txt, pacing and pauses, on every hop of a redirect."""

import re
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from http import HTTPStatus
from urllib.parse import quote
from uuid import UUID

from django.utils import timezone
from requests.structures import CaseInsensitiveDict
from urllib3.util.request import ACCEPT_ENCODING

from collection.models.secret_headers import SecretHeaders, split_credentials
from collection.web.arxiv_pace import arxiv_interval, arxiv_turn
from collection.web.download import Download
from collection.web.errors import RateLimitedError, RefusedError, StatusError, UnusableError
from collection.web.exchange import REDIRECTS, Exchange, Request, RequestPolicy
from collection.web.pacing import (
    ARXIV,
    CONNECTIONS_PER_HOST,
    LONGEST_CRAWL_DELAY,
    UNPACED_CONNECTIONS,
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
FEED = RequestPolicy(f"{_FEEDS}, */*;q=0.5", obeys_robots=False, accepts_gzip_files=True)
SITEMAP = RequestPolicy("application/xml, */*;q=0.5", accepts_gzip_files=True)
ARXIV_QUERY = RequestPolicy(
    "application/atom+xml", obeys_robots=False, patience=4, at_arxiv_pace=True
)
ARXIV_PDF = RequestPolicy("application/pdf, */*;q=0.5", patience=4, at_arxiv_pace=True)
PAGE = RequestPolicy(f"{_HTML}, */*;q=0.8", size_share=0.3)
PAGE_RESOURCE = RequestPolicy("*/*", obeys_robots=False, is_paced=False, size_share=0.3)
_ROBOTS = RequestPolicy("text/plain, */*;q=0.5", obeys_robots=False, size_share=0.3, truncates=True)

_PERMANENT = {HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NO_SECRETS = SecretHeaders()


class WebClient:
    """Shared by all the threads of a run. `get` returns a 2xx or 304, or raises FetchError."""

    def __init__(self, token: UUID) -> None:
        self.throttles = HostThrottles()
        self._token = token
        self._robots = Robots()
        self._transport = Transport(CONNECTIONS_PER_HOST + UNPACED_CONNECTIONS)
        self._headers = {"User-Agent": user_agent(), "Accept-Encoding": ACCEPT_ENCODING}

    def get(
        self,
        url: str,
        policy: RequestPolicy,
        secrets: SecretHeaders = _NO_SECRETS,
        headers: dict[str, str] | None = None,
    ) -> Download:
        exchange = Exchange(self._transport, policy)
        common = {"Accept": policy.accept} | (headers or {})
        redirects: list[str] = []
        moved_to, is_permanent = "", True
        while len(redirects) <= MAX_REDIRECTS:
            download = self._hop(exchange, Request(url, common), policy, secrets)
            if download.status not in REDIRECTS:
                return replace(checked(download), moved_to=moved_to, redirects=tuple(redirects))
            redirects.append(url)
            url = location(download)
            is_permanent = is_permanent and download.status in _PERMANENT
            moved_to = url if is_permanent else moved_to
        raise UnusableError(f"The address redirects more than {MAX_REDIRECTS} times.")

    def relay(self, request: Request, policy: RequestPolicy, secrets: SecretHeaders) -> Download:
        """The answer as it is, whatever its status: the browser follows its own redirects."""
        return self._hop(Exchange(self._transport, policy), request, policy, secrets)

    def sitemaps_in_robots(self, url: str, secrets: SecretHeaders) -> list[str]:
        return self._robots.sitemaps(url, partial(self.get, policy=_ROBOTS, secrets=secrets))

    def close(self) -> None:
        self.throttles.close()
        self.throttles.pace.close()
        self._transport.close()

    def _hop(
        self, exchange: Exchange, request: Request, policy: RequestPolicy, secrets: SecretHeaders
    ) -> Download:
        if not absolute_url(request.url, ""):
            raise RefusedError("Only http and https addresses are fetched.")
        throttle = self.throttles[host_name(request.url)]
        crawl_delay = self._consult_robots(request.url, policy, secrets)
        throttle.slow_down(crawl_delay)
        headers = CaseInsensitiveDict(request.headers)
        headers.update(self._headers | secrets.for_url(request.url))
        download = self._in_turn(exchange, replace(request, headers=headers), policy, throttle)
        if crawl_delay > LONGEST_CRAWL_DELAY and download.status not in REDIRECTS:
            throttle.pause(timezone.now() + timedelta(seconds=crawl_delay))
        return download

    def _consult_robots(self, url: str, policy: RequestPolicy, secrets: SecretHeaders) -> float:
        if not policy.obeys_robots:
            return 0
        robots = replace(_ROBOTS, at_arxiv_pace=True) if policy.at_arxiv_pace else _ROBOTS
        return self._robots.check(url, partial(self.get, policy=robots, secrets=secrets))

    def _in_turn(
        self, exchange: Exchange, request: Request, policy: RequestPolicy, throttle: HostThrottle
    ) -> Download:
        is_arxiv = throttle.name == ARXIV or policy.at_arxiv_pace
        for is_last_try in (False, True):
            with ExitStack() as turn:
                turn.enter_context(throttle.turn() if policy.is_paced else throttle.unpaced_turn())
                if is_arxiv and arxiv_interval(throttle.name):
                    turn.enter_context(arxiv_turn(throttle, self._token))
                download = exchange.send(request)
                throttle.note_answer(is_refusal=download.status == HTTPStatus.TOO_MANY_REQUESTS)
                if not (until := _pause_asked_for(download, throttle)):
                    break
                throttle.pause(until)
            if is_last_try or throttle.is_paused:
                raise RateLimitedError(str(StatusError(download)), until)
        return download


def checked(download: Download) -> Download:
    if download.status < HTTPStatus.MULTIPLE_CHOICES or download.status == HTTPStatus.NOT_MODIFIED:
        return download
    raise StatusError(download)


def location(download: Download) -> str:
    # http.client reads the header as Latin-1. Browsers take it for UTF-8, and keep other bytes.
    sent = download.headers.get("Location", "").encode("latin-1")
    link = _STRAY_BYTE.sub(
        lambda byte: quote(byte[0], errors="surrogateescape"), sent.decode(errors="surrogateescape")
    )
    if url := absolute_url(link, download.url):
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
