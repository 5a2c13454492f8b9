import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import batched
from typing import Any, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.db.models import DurationField, ExpressionWrapper, Q, Value
from django.db.models.functions import Cast, Coalesce, Least, Lower
from django.utils import timezone

from collection.models.secret_headers import SecretHeaders, split_credentials
from collection.models.status import SourceStatus
from collection.validators import validate_arxiv_query, validate_selectors, validate_web_address
from processing.keywords import validate_keywords
from processing.models import Origin, SourceType, Topic

ARXIV_API = "https://export.arxiv.org/api/query"
LONGEST_URL = 2000
MINUTES_A_DAY = 24 * 60
# Workers look once a minute, and would always find a source a few seconds short of its interval.
EARLY_BY = timedelta(seconds=30)
_SITEMAP = re.compile(r"site-?map|^(?!.*(?:feed|rss|atom)).*\.xml(?:\.gz)?$", re.IGNORECASE)
OVERDUE_AFTER = timedelta(hours=1)


def due_for_listing(moment: datetime) -> Q:
    shortest = Least("interval_minutes", Coalesce("shortened_interval", "interval_minutes"))
    minutes = Cast(shortest, models.IntegerField())  # SQLite multiplies no other kind
    interval = ExpressionWrapper(minutes * timedelta(minutes=1), DurationField())
    never_run = Q(last_run_at=None, created_at__lte=moment)
    on_time = Q(retry_at=None) & (
        never_run | Q(last_run_at__lte=Value(moment + EARLY_BY) - interval)
    )
    scheduled = Q(interval_minutes__isnull=False) & (on_time | Q(retry_at__lte=moment))
    return scheduled | Q(requested_at__lte=moment)


class SourceQuerySet(models.QuerySet["ScraperSetting"]):
    def enabled(self) -> Self:
        return self.filter(enabled=True)

    def due(self) -> Self:
        now = timezone.now()
        retries_a_page = Q(resume_at__lte=now, interval_minutes__isnull=False)
        carries_on = Q(unfinished=True, retry_at=None)
        return self.enabled().filter(due_for_listing(now) | carries_on | retries_a_page)

    def overdue(self) -> Self:
        """Due for so long that no worker can be getting to them."""
        moment = timezone.now() - OVERDUE_AFTER
        return self.enabled().filter(due_for_listing(moment), claimed_by=None)

    @transaction.atomic
    def create_all(self, sources: Sequence[ScraperSetting]) -> None:
        """Saves new sources as `save` would, many to a statement."""
        for some in batched(sources, 500):
            for source in some:
                source.hide_credentials()
            _keep_origins_current(some)
            ScraperSetting.objects.bulk_create(some)


class ScraperSetting(SourceStatus):
    source = models.CharField("name", max_length=200)
    source_type = models.CharField("type", max_length=5, choices=SourceType, default=SourceType.RSS)
    url = models.CharField(
        "address",
        max_length=LONGEST_URL,
        validators=[validate_web_address],
        help_text="The feed, the blog's list of posts, or arXiv's API.",
    )
    arxiv_query = models.CharField(
        "arXiv query",
        max_length=1000,
        blank=True,
        validators=[validate_arxiv_query],
        help_text='Such as cat:cs.AI AND abs:"agents".',
    )
    enabled = models.BooleanField(default=True)
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, blank=True, related_name="sources")
    keywords = models.JSONField(null=True, blank=True, validators=[validate_keywords])
    selectors = models.JSONField(null=True, blank=True, validators=[validate_selectors])
    prompt_override = models.TextField(  # noqa: DJ001
        null=True, blank=True, help_text="For the LLM analyser, in place of the topic's prompt."
    )
    interval_minutes = models.PositiveIntegerField(
        "interval in minutes",
        null=True,
        blank=True,
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(366 * MINUTES_A_DAY)],
        help_text="Leave it empty to collect only by hand.",
    )
    fetch_full_text = models.BooleanField(
        default=True, help_text="Read each article's page. Otherwise the feed's own text is kept."
    )
    fetch_pdf = models.BooleanField(
        "fetch PDFs", default=False, help_text="arXiv's pace allows about four a minute."
    )
    pdf_if_relevant = models.BooleanField(
        "fetch PDFs of relevant papers",
        default=False,
        help_text="Fetch a paper's PDF once a person has marked it relevant.",
    )
    use_browser = models.BooleanField(
        "use a browser", default=False, help_text="For a site whose pages are built by JavaScript."
    )
    path_prefix = models.CharField(
        max_length=500, blank=True, help_text="Keep only posts whose path starts so, as in /blog/."
    )
    secret_headers = models.JSONField(default=dict, editable=False)  # see `secrets`
    origin = models.OneToOneField(Origin, models.PROTECT, editable=False, related_name="setting")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = SourceQuerySet.as_manager()

    class Meta:
        verbose_name = "source"
        constraints = [
            models.UniqueConstraint(
                Lower("source"),
                name="unique_source_name",
                violation_error_message="Another source already has this name.",
            )
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if kwargs.get("source_type") == SourceType.ARXIV:  # its results change once a day
            kwargs.setdefault("interval_minutes", MINUTES_A_DAY)
        super().__init__(*args, **kwargs)

    def __str__(self) -> str:
        return self.source

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        self.hide_credentials()
        _keep_origins_current([self])
        super().save(*args, **kwargs)

    def clean(self) -> None:
        has_links = isinstance(self.selectors, dict) and self.selectors.get("links")
        is_sitemap = self.path_prefix or _SITEMAP.search(self.url)
        if self.source_type == SourceType.BLOG and not (has_links or is_sitemap):
            raise ValidationError(
                "A blog needs a selector for the links to its posts, or a sitemap as its address."
            )
        has_query = self.arxiv_query.strip() or "search_query=" in self.url
        if self.source_type == SourceType.ARXIV and not has_query:
            raise ValidationError("An arXiv source needs a query, such as cat:cs.AI.")

    def hide_credentials(self) -> None:
        """Moves a user:password@ in the address among the secret headers."""
        self.url, authorization = split_credentials(self.url)
        if authorization:
            self.set_secret_headers(self.secrets.for_url(self.url) | authorization)

    def set_secret_headers(self, headers: dict[str, str]) -> None:
        """Binds the headers to the scheme, host and port of the source's present address."""
        self.secret_headers = SecretHeaders.bind(self.url, headers).as_json() if headers else {}

    @property
    def secrets(self) -> SecretHeaders:
        return SecretHeaders(**self.secret_headers)

    @property
    def filled_selectors(self) -> dict[str, str]:
        return {key: value for key, value in (self.selectors or {}).items() if value}

    @property
    def effective_keywords(self) -> list[str]:
        if self.keywords is not None:
            return list(self.keywords)
        return list((self.topic and self.topic.keywords) or settings.GLEANERY_DEFAULT_KEYWORDS)


def _keep_origins_current(sources: Sequence[ScraperSetting]) -> None:
    # A source that is deleted and added again finds its articles waiting.
    names = [source.source for source in sources if not source.origin_id]
    orphans = Origin.objects.filter(name__in=names, setting=None) if names else ()
    waiting = {origin.name: origin for origin in orphans}
    new = []
    for source in sources:
        current = {"name": source.source, "prompt": source.prompt_override or ""}
        if not source.origin_id and source.source in waiting:
            source.origin = waiting[source.source]
        if source.origin_id:
            Origin.objects.filter(pk=source.origin_id).update(**current)
        else:
            source.origin = Origin(**current)
            new.append(source.origin)
    Origin.objects.bulk_create(new)
