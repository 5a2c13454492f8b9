"""robots.txt, by RFC 9309. It is read once for each site in a run."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urljoin

lazy from protego import Protego

from collection.models.secret_headers import web_origin
from collection.web.download import Download
from collection.web.errors import FetchError, RateLimitedError, RefusedError, RobotsError
from processing.network.transport import PRODUCT_TOKEN

PARSED_BYTES = 512 * 1024
LONGEST_DELAY = 24 * 3600

_AGENT_LINE = re.compile(r"(?<![^\r\n])[ \t]*user[- ]?agent[ \t:]+([^\s#/,;]+).*?(?![^\r\n])", re.I)


@dataclass
class _Site:
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_read: bool = False
    rules: Protego | None = None
    error: FetchError | None = None


class Robots:
    def __init__(self) -> None:
        self._sites: dict[str, _Site] = {}

    def check(self, url: str, get: Callable[[str], Download]) -> float:
        """Raises unless the address may be fetched. Returns the site's Crawl-delay."""
        site = self._site(url, get)
        if site.error:
            raise site.error.with_traceback(None)
        if site.rules is None:
            return 0
        if not site.rules.can_fetch(url, PRODUCT_TOKEN):
            raise RobotsError
        return min(site.rules.crawl_delay(PRODUCT_TOKEN) or 0, LONGEST_DELAY)

    def sitemaps(self, url: str, get: Callable[[str], Download]) -> list[str]:
        rules = self._site(url, get).rules
        return list(rules.sitemaps) if rules else []

    def _site(self, url: str, get: Callable[[str], Download]) -> _Site:
        site = self._sites.setdefault(web_origin(url), _Site())
        with site.lock:
            if not site.is_read:
                _read(site, urljoin(url, "/robots.txt"), get)
                site.is_read = True
        return site


def _read(site: _Site, url: str, get: Callable[[str], Download]) -> None:
    try:
        download = get(url)
    except RefusedError, RateLimitedError:
        raise
    except FetchError as error:
        # A file that is not there forbids nothing; one that cannot be reached forbids everything.
        if not error.permanent:
            site.error = FetchError(f"robots.txt could not be read. {error}", error.condition)
        return
    text = download.body.getvalue()[:PARSED_BYTES].decode("utf-8-sig", errors="replace")
    site.rules = Protego.parse(_AGENT_LINE.sub(_exact_agent, text))


def _exact_agent(line: re.Match[str]) -> str:
    """Protego takes any part of the name for a match, so rules for Glean would bind Gleanery."""
    agent = line[1].lower().rstrip("*") or "*"
    return f"User-agent: {agent if agent in ('*', PRODUCT_TOKEN.lower()) else 'other'}"
