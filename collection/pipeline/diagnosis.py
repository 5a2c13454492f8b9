"""Notices that a source needs an editor, though nothing has failed outright."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from collection.models import Condition, Reason, ScraperSetting
from collection.scrapers.factory import scraper_class

WARNINGS = ("listing_warning", "selector_warning", "gap")

RECENT_PAGES = 5
EARLIER_PAGES = 20
FEWEST_PAGES = 3
MUCH_SHORTER = 0.3

RECENT_DATES = 20
SHORTEST_SILENCE = timedelta(days=7)
SILENCE_WITHOUT_A_RHYTHM = timedelta(days=60)
USUAL_GAPS_OF_SILENCE = 5


def text_condition(source: ScraperSetting) -> Condition:
    if not scraper_class(source.source_type).reads_pages(source):
        return Condition.HEALTHY
    tried = source.entries.filter(page_length__isnull=False).order_by("-priority", "id")
    newest = tried.values_list("page_length", "reason")[: RECENT_PAGES + EARLIER_PAGES]
    lengths = [length or 0 for length, _ in newest]
    recent, earlier = lengths[:RECENT_PAGES], list(filter(None, lengths[RECENT_PAGES:]))
    if len(recent) < FEWEST_PAGES:
        return Condition.HEALTHY
    if not median(recent):
        scripted = sum(reason == Reason.NEEDS_JAVASCRIPT for _, reason in newest[:RECENT_PAGES])
        needs_browser = scripted > len(recent) / 2 and not source.use_browser
        return Condition.NEEDS_JAVASCRIPT if needs_browser else Condition.FEED_TEXT
    if len(earlier) >= FEWEST_PAGES and median(recent) < MUCH_SHORTER * median(earlier):
        return Condition.SHORT_TEXT
    return Condition.HEALTHY


def quiet_at(published: Sequence[datetime], now: datetime) -> datetime:
    """When having nothing new will be unusual for a source that publishes at these dates."""
    dates = sorted({date for date in published if date <= now})[-RECENT_DATES:]
    if len(dates) < FEWEST_PAGES:
        return now + SILENCE_WITHOUT_A_RHYTHM
    usual_gap = (dates[-1] - dates[0]) / (len(dates) - 1)
    longest_gap = max(later - earlier for earlier, later in pairwise(dates))
    silence = max(usual_gap * USUAL_GAPS_OF_SILENCE, longest_gap, SHORTEST_SILENCE)
    return dates[-1] + min(silence, timedelta(days=365))


def selector_warning(misses: Mapping[str, int], pages: int) -> str:
    # `remove` names things that only some pages have, so only missing on all of them counts.
    return " ".join(
        f"The {key} selector matched nothing on {missed} of the last {pages} pages"
        + ("." if key == "remove" else ", so the automatic choice was kept.")
        for key, missed in sorted(misses.items())
        if key != "remove" or missed == pages
    )
