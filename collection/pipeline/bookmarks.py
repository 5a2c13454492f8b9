"""Saves how far a source has been listed, and what its listing showed."""

import logging
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import Any

from django.utils import timezone

from collection.models import ScraperSetting
from collection.models.source import LONGEST_URL
from collection.pipeline import diagnosis
from collection.pipeline.source_run import SourceRun
from collection.scrapers.base import settings_hash
from collection.scrapers.private_links import without_query
from collection.scrapers.values import Listing
from processing.db.bulk import update_objects
from processing.text.cleaning import one_line, storable
from processing.text.digests import digest

logger = logging.getLogger(__name__)

SHORTEST_INTERVAL = 5  # minutes


def save_bookmarks(
    listings: Iterable[tuple[SourceRun, Listing]], with_news: Container[SourceRun] = ()
) -> None:
    """Only what has changed is written, so that an editor's change meanwhile stands."""
    alike = defaultdict(list)
    for source_run, listing in listings:
        source = source_run.source
        status = storable(_status(source_run, listing, has_new_entries=source_run in with_news))
        if changed := tuple(name for name in status if getattr(source, name) != status[name]):
            vars(source).update(status)
            alike[changed].append(source)
    for names, sources in alike.items():
        update_objects(sources, names)


def _status(source_run: SourceRun, listing: Listing, *, has_new_entries: bool) -> dict[str, Any]:
    source, pager, now = source_run.source, source_run.pager, timezone.now()
    status: dict[str, Any] = {}
    if listing.warning is not None and not pager.page_url:
        status["listing_warning"] = listing.warning
        status["proposed_selectors"] = listing.proposed_selectors
    if listing.moved_to and (move := _adopt(source, listing.moved_to)):
        status["listing_warning"] = move
    if listing.jobs:
        status["listed_at"] = source_run.started_at
    if has_new_entries:
        quiet_at = diagnosis.quiet_at(
            [job.published_at for job in listing.jobs if job.published_at], now
        )
        status |= {"last_new_at": now, "quiet_at": max(quiet_at, source.quiet_at or quiet_at)}
    if pager.has_rolled_over and source.interval_minutes:
        interval = min(
            source.shortened_interval or source.interval_minutes, source.interval_minutes
        )
        status["shortened_interval"] = min(max(interval // 2, SHORTEST_INTERVAL), interval)

    paging = replace(pager.state, source=digest(source.url))
    has_older = bool(paging.older) if listing.has_older is None else listing.has_older
    status |= {"has_older": has_older, "wants_older": source.wants_older and has_older}
    status["gap"] = paging.gap
    status["cursor"] = paging.saved_in(listing.cursor | {"settings_hash": settings_hash(source)})
    return status


def _adopt(source: ScraperSetting, url: str) -> str:
    """Follows a permanent redirect for good, unless an editor has changed the address meanwhile."""
    is_usable = url != source.url and len(url) <= LONGEST_URL and url.isprintable()
    unedited = ScraperSetting.objects.filter(pk=source.pk, url=source.url)
    if not is_usable or not unedited.update(url=url):
        return ""
    move = f"The feed moved for good from {without_query(source.url)} to {without_query(url)}."
    logger.warning("%s: %s", one_line(source.source), move)
    source.url = url
    return move
