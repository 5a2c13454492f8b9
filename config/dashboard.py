"""The admin's home page. No query here reads more than a fixed number of articles."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode

from django.db.models import Sum
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from collection.admin.runs import failure_count, state_badge
from collection.models import Run, ScraperSetting
from collection.monitoring import health
from collection.monitoring.runs import eventful_runs
from processing.analysis.rests import current_rest
from processing.models import Article, FailedTask, Topic
from processing.query.filters import NO_TOPIC, Status
from processing.query.memberships import MOST_COUNTED, waiting_by_topic

DAYS = 14
MOST_COUNTED_A_DAY = 2000  # a fuller day is added up from its runs
MOST_FAILURES_COUNTED = 1000
ROWS = 6
TALLEST_BAR = 85  # percent of the chart, which leaves room for its figure


@dataclass(frozen=True, slots=True)
class Figure:
    number: int
    pattern: str = "{}"  # says so when the number is not exact

    def __str__(self) -> str:
        return self.pattern.format(f"{self.number:,}")

    @property
    def short(self) -> str:
        """For the narrow space above a bar."""
        figure = f"{self.number / 1000:,.0f}k" if self.number >= 10_000 else f"{self.number:,}"
        return self.pattern.replace("about ", "≈").format(figure)


@dataclass(frozen=True, slots=True)
class Bar:
    label: date | str
    figure: Figure
    url: str
    length: float  # in percent

    @property
    def top(self) -> float:
        return round(100 - self.length, 1)


AT_LEAST, ABOUT = "{}+", "about {}"


def panels_for(request: HttpRequest) -> dict[str, Any]:
    """What the user may see."""
    may, panels = request.user.has_perm, dict[str, Any]()
    if may("processing.view_article"):
        days = articles_per_day()
        panels |= {"days": days, "has_news": any(day.length for day in days)}
        panels |= {"backlog": backlog_by_topic(), "rest": current_rest()}
    if may("collection.view_scrapersetting"):
        sources = ScraperSetting.objects.all()
        troubled = health.needing_attention(sources)
        panels["sources"] = {
            "count": sources.count(),
            "troubled_count": troubled.count(),
            "troubled": [(source, health.state_of(source)) for source in troubled[:ROWS]],
        }
    if may("processing.view_failedtask"):
        count = FailedTask.objects.unresolved()[: MOST_FAILURES_COUNTED + 1].count()
        panels["failures"] = _figure(count, MOST_FAILURES_COUNTED)
    if may("collection.view_run"):
        panels["runs"] = [
            (run, state_badge(run), failure_count(run)) for run in eventful_runs()[:ROWS]
        ]
    return panels


def articles_per_day() -> list[Bar]:
    today = timezone.localdate()
    days = [today - timedelta(days=ago) for ago in reversed(range(DAYS))]
    return _bars(
        [(day, _collected_on(day), {"since": day, "until": day}) for day in days], TALLEST_BAR
    )


def backlog_by_topic() -> list[Bar]:
    """Every topic with stories waiting, the fullest first. A story counts in each of its topics."""
    names = dict(Topic.objects.values_list("pk", "name"))
    figures = [
        (
            names[topic] if topic else "No topic",
            _figure(count, MOST_COUNTED),
            {"status": Status.AWAITING, "topic": names[topic] if topic else NO_TOPIC},
        )
        for topic, count in waiting_by_topic().items()
        if count and (not topic or topic in names)
    ]
    return _bars(sorted(figures, key=lambda row: (-row[1].number, row[0])), 100)


def _figure(count: int, most: int) -> Figure:
    return Figure(most, AT_LEAST) if count > most else Figure(count)


def _collected_on(day: date) -> Figure:
    period = [timezone.make_aware(datetime.combine(day, end)) for end in (time.min, time.max)]
    count = Article.objects.filter(scraped_at__range=period).order_by("scraped_at")
    number = count.values("scraped_at")[: MOST_COUNTED_A_DAY + 1].count()
    if number <= MOST_COUNTED_A_DAY:
        return Figure(number)
    by_runs = Run.objects.filter(started_at__range=period).aggregate(new=Sum("new", default=0))
    if by_runs["new"] > MOST_COUNTED_A_DAY:
        return Figure(by_runs["new"], ABOUT)
    return Figure(MOST_COUNTED_A_DAY, AT_LEAST)


def _bars(figures: list[tuple[Any, Figure, dict[str, Any]]], longest: int) -> list[Bar]:
    """Each bar links to the articles that pass its filters."""
    most = max([1, *(figure.number for _, figure, _ in figures)])
    articles = reverse("admin:processing_article_changelist")
    return [
        Bar(
            label,
            figure,
            f"{articles}?{urlencode(query)}",
            round(longest * figure.number / most, 1),
        )
        for label, figure, query in figures
    ]
