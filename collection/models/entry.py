from collections.abc import Sequence
from typing import Self

from django.db import models
from django.utils import timezone

from collection.models.reasons import Reason
from collection.models.run import Run
from collection.models.source import ScraperSetting
from processing.db.bulk import insert_objects


class EntryState(models.TextChoices):
    WAITING = "waiting"  # to be fetched and stored
    REFETCH = "refetch"  # stored, and to be fetched again for its text or its PDF
    STORED = "stored"
    DUPLICATE = "duplicate"
    FILTERED = "filtered"
    FAILED = "failed"  # for good, with no text to store in the page's place


UNFINISHED = (EntryState.WAITING, EntryState.REFETCH)


class EntryQuerySet(models.QuerySet["ListedEntry"]):
    def last_id(self) -> int:
        return self.order_by("-id").values_list("id", flat=True).first() or 0

    def stuck(self) -> Self:
        return self.filter(state__in=[*UNFINISHED, EntryState.FAILED], failing_since__isnull=False)

    def save_all(self, entries: Sequence[ListedEntry]) -> None:
        """Inserts the new and updates the others, many to a statement."""
        fixed = {"id", "source", "url_hash", "listed_at", "link_key", "entry_key", "url"}
        changing = [field.name for field in self.model._meta.fields if field.name not in fixed]
        insert_objects(entries, unique=["source", "url_hash"], update=changing)


class ListedEntry(models.Model):
    """Something that a source has listed, and what became of it.

    An entry is safe from the moment that it is written here: `job` holds all that a later run
    needs to finish it, whatever the source lists by then.
    """

    source = models.ForeignKey(
        ScraperSetting, models.CASCADE, related_name="entries", db_index=False
    )
    url_hash = models.CharField(max_length=64)
    state = models.CharField(max_length=9, choices=EntryState)
    listed_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)  # when it was last listed
    priority = models.BigIntegerField(default=0)  # the backlog takes the highest first
    failing_since = models.DateTimeField(null=True)  # until its page comes, or is given up
    # How to recognise it when it is listed again; see collection.pipeline.identity.
    link_key = models.BigIntegerField(db_index=True)
    entry_key = models.CharField(max_length=16, blank=True)
    guid_digest = models.BigIntegerField(default=0)
    title_digest = models.BigIntegerField(default=0)
    text_digest = models.BigIntegerField(default=0)
    date_digest = models.BigIntegerField(default=0)
    shares_link = models.BooleanField(default=False)
    duplicate_of = models.CharField(max_length=64, blank=True)  # the article, if found by an alias
    # What its page gave. Zero characters means that the feed's text had to stand in.
    page_digest = models.BigIntegerField(null=True)
    page_length = models.PositiveIntegerField(null=True)
    selectors_hash = models.BigIntegerField(default=0)  # of the selectors that chose that text

    settings_hash = models.BigIntegerField(default=0)  # of the settings that judged it
    url = models.TextField()  # as first listed, and fit to be shown
    link = models.TextField(blank=True)  # what to request, if that is not `url`; it may be secret
    reason = models.CharField(max_length=16, choices=Reason, blank=True)
    note = models.TextField(blank=True)
    job = models.JSONField(null=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "listed entries"
        constraints = [
            models.UniqueConstraint(fields=["source", "url_hash"], name="listed_once_per_source")
        ]
        indexes = [
            models.Index(fields=["source", "id"], name="entry_order"),
            models.Index(fields=["source", "title_digest"], name="entry_by_title"),
            models.Index(fields=["state", "source"], name="entry_by_state"),
            models.Index(
                fields=["page_digest"],
                condition=models.Q(page_digest__isnull=False),
                name="entry_by_page",
            ),
        ]

    def __str__(self) -> str:
        return self.url

    @property
    def article_hash(self) -> str:
        """The `url_hash` of the article that this entry is, or will be."""
        return self.duplicate_of or self.url_hash


class PageClaim(models.Model):
    """A run is fetching this article, so an overlapping run leaves it alone."""

    url_hash = models.CharField(max_length=64, primary_key=True)
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.url_hash
