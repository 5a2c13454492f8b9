"""robots.txt, by RFC 9309. It is read once for each site in a run."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from collection.models.secret_headers import web_origin
from collection.web.download import Download
from collection.web.errors import FetchError, RateLimitedError, RefusedError, RobotsError
from processing.network.transport import PRODUCT_TOKEN

if TYPE_CHECKING:
    from protego import Protego

PARSED_BYTES = 512 * 1024
LONGEST_DELAY = 24 * 3600


@dataclass
class _Site:
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_read: bool = False
    rules: "Protego | None" = None
    error: FetchError | None = None


class Robots:
    def __init__(self) -> None:
        self._sites: dict[str, _Site] = {}

    def check(self, url: str, get: Callable[[str], Download]) -> float:
        """Raises unless the address may be fetched. Returns the site's Crawl-delay."""
        site = self._sites.setdefault(web_origin(url), _Site())
        with site.lock:
            if not site.is_read:
                _read(site, urljoin(url, "/robots.txt"), get)
                site.is_read = True
        if site.error:
            raise site.error.with_traceback(None)
        if site.rules is None:
            return 0
        if not site.rules.can_fetch(url, PRODUCT_TOKEN):
            raise RobotsError
        return min(site.rules.crawl_delay(PRODUCT_TOKEN) or 0, LONGEST_DELAY)


def _read(site: _Site, url: str, get: Callable[[str], Download]) -> None:
    try:
        download = get(url)
    except (RefusedError, RateLimitedError):
        raise
    except FetchError as error:
        # A file that is not there forbids nothing; one that cannot be reached forbids everything.
        if not error.permanent:
            site.error = FetchError(f"robots.txt could not be read. {error}", error.condition)
        return
    from protego import Protego  # most runs fetch no page

    with download.body.load() as content:
        site.rules = Protego.parse(content[:PARSED_BYTES].decode("utf-8-sig", errors="replace"))
