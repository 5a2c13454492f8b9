"""How a source is doing, and what an editor should do about it."""

from dataclasses import dataclass
from typing import Literal

from django.db.models import Case, F, Q, When
from django.db.models.functions import Lower, Now

from collection.models import Condition, ScraperSetting, SourceQuerySet
from collection.scrapers.factory import scraper_class
from processing.models import SourceType


@dataclass(frozen=True, slots=True)
class State:
    key: str
    label: str
    tone: Literal["bad", "warning", "good", ""]  # the badge's CSS class
    advice: str
    applies: Q  # unless a state before it in STATES does

    @property
    def needs_attention(self) -> bool:
        return self.tone in ("bad", "warning")


def _after_run(condition: Condition, tone: Literal["bad", "warning"], advice: str) -> State:
    return State(condition.value, condition.label, tone, advice, Q(condition=condition))


_LISTING_NO_TEXT = [kind for kind in SourceType if not scraper_class(kind).lists_text]

# Worst first.
STATES = (
    _after_run(
        Condition.NO_LINKS,
        "bad",
        "The page has probably been redesigned, so give the source a new links selector.",
    ),
    _after_run(
        Condition.NEEDS_JAVASCRIPT,
        "bad",
        "The site builds its pages with JavaScript, so have it read with a browser.",
    ),
    _after_run(
        Condition.BLOCKED,
        "bad",
        "Access is refused, so ask the site for it, add a secret header or use another address.",
    ),
    _after_run(
        Condition.UNREADABLE,
        "bad",
        "The answer cannot be read, so check that the address and the type are still right.",
    ),
    _after_run(
        Condition.UNREACHABLE,
        "bad",
        "Gleanery keeps trying; if this lasts, check whether the address has changed.",
    ),
    State(
        "gap",
        "Entries missed",
        "warning",
        "Look on the site for what is missing, and add what matters by hand.",
        ~Q(gap=""),
    ),
    _after_run(
        Condition.SHORT_TEXT,
        "warning",
        "Look for a paywall or a redesign, set the content selector, and use “Fetch again”.",
    ),
    State(
        "pages",
        "Posts cannot be read",
        "warning",
        "The list is read, but most of its posts are not: use “Test” to see why.",
        Q(condition=Condition.FEED_TEXT, source_type__in=_LISTING_NO_TEXT),
    ),
    _after_run(
        Condition.FEED_TEXT,
        "warning",
        "The articles' pages cannot be read: use “Test” to see why, or turn off full text.",
    ),
    _after_run(
        Condition.RATE_LIMITED,
        "warning",
        "The site asked for a pause, which Gleanery keeps; if it recurs, lengthen the interval.",
    ),
    State(
        "stuck",
        "Articles stuck",
        "warning",
        "Some of what it listed could not be fetched. Retry or resolve that under Failures.",
        Q(stuck__gt=0),
    ),
    State(
        "selector",
        "Selector misses",
        "warning",
        "A selector no longer matches. Change or clear it, with the help of “Test”.",
        ~Q(selector_warning="", proposed_selectors={}),
    ),
    State(
        "quiet",
        "Unusually quiet",
        "warning",
        "Its latest post is far older than usual: check whether the site now publishes elsewhere.",
        Q(quiet_at__lt=Now()),
    ),
    State(
        "new",
        "Not collected yet",
        "",
        "It will be collected when its turn comes, or when you press “Collect now”.",
        Q(last_run_at=None),
    ),
    State("healthy", "Healthy", "good", "There is nothing to do.", Q(enabled=True)),
    State("off", "Switched off", "", "Enable it to collect from it again.", Q(enabled=False)),
)


def with_health(sources: SourceQuerySet) -> SourceQuerySet:
    """Annotates `health`, the position of each source's state in STATES."""
    ranks = [When(state.applies, then=rank) for rank, state in enumerate(STATES)]
    switched_off = ranks.pop()  # overrides whatever the last run found
    return sources.annotate(health=Case(switched_off, *ranks))


def worst_first(sources: SourceQuerySet) -> SourceQuerySet:
    return with_health(sources).order_by(F("health"), Lower("source"))


def needing_attention(sources: SourceQuerySet) -> SourceQuerySet:
    ranks = [rank for rank, state in enumerate(STATES) if state.needs_attention]
    return worst_first(sources).filter(Q(health__in=ranks))


def state_of(source: ScraperSetting) -> State:
    """Costs a query unless the source came through one of the functions above."""
    if not hasattr(source, "health"):
        source = with_health(ScraperSetting.objects.all()).get(pk=source.pk)
    rank: int = vars(source)["health"]
    return STATES[rank]
