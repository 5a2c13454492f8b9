"""What the list and the form say of a source, besides its settings."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone

from collection.admin.progress import Progress, progress_of
from collection.models import Condition, ScraperSetting
from collection.monitoring.health import State, state_of
from collection.web.browser.installation import browser_problem
from processing.review.relevance import Relevance, relevance_of


@dataclass(frozen=True, slots=True)
class SourceSummary:
    source: ScraperSetting
    state: State
    progress: Progress
    relevance: Relevance

    @property
    def articles_url(self) -> str:
        return f"{reverse('admin:processing_article_changelist')}?source={self.source.origin_id}"

    @property
    def failures_url(self) -> str:
        query = {"state": "unresolved", "origin__id__exact": self.source.origin_id}
        return reverse("admin:processing_failedtask_changelist", query=query)

    @property
    def proposal(self) -> str:
        return proposal_of(self.source)

    @property
    def needs_browser(self) -> bool:
        return self.source.condition == Condition.NEEDS_JAVASCRIPT

    @property
    def browser_problem(self) -> str:
        return browser_problem()

    @property
    def next_run(self) -> datetime | None:
        """None when it is due now, or has no schedule."""
        source = self.source
        if not (source.enabled and source.interval_minutes and source.last_run_at):
            return None
        minutes = source.shortened_interval or source.interval_minutes
        moment = source.retry_at or source.last_run_at + timedelta(minutes=minutes)
        return moment if moment > timezone.now() else None


def summaries(sources: Collection[ScraperSetting]) -> dict[int, SourceSummary]:
    """Takes a few queries for any number of sources that carry their `health`."""
    progress = progress_of(sources)
    relevance = relevance_of([source.origin_id for source in sources])
    return {
        source.pk: SourceSummary(
            source, state_of(source), progress[source.pk], relevance[source.origin_id]
        )
        for source in sources
    }


def proposal_of(source: ScraperSetting) -> str:
    """The selectors that would work again, as they are shown and as Accept sends them back."""
    proposed = sorted(source.proposed_selectors.items())
    return "; ".join(f"{key}: {selector}" for key, selector in proposed)


def unused_headers_warning(source: ScraperSetting) -> str:
    secrets = source.secrets
    if not secrets.headers or secrets.for_url(source.url):
        return ""
    return (
        f"The secret headers were entered for {secrets.origin}, so they are not sent to this "
        "address. Enter them again if it needs them."
    )
