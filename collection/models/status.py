from django.db import models

from collection.models.run import Run


class Condition(models.TextChoices):
    """What the last run found."""

    HEALTHY = "healthy"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited", "Rate-limited"
    BLOCKED = "blocked"
    UNREADABLE = "unreadable"
    NO_LINKS = "no_links", "No links found"
    NEEDS_JAVASCRIPT = "javascript", "Needs JavaScript"
    SHORT_TEXT = "short_text", "Text much shorter"
    FEED_TEXT = "feed_text", "Text mostly from the feed"


class SourceStatus(models.Model):
    """The fields of a source that runs write. Editors' forms must leave them alone."""

    claimed_by = models.ForeignKey(
        Run, models.SET_NULL, null=True, editable=False, related_name="claimed_sources"
    )
    requested_at = models.DateTimeField(null=True, editable=False)  # "Collect now" was pressed
    unfinished = models.BooleanField(default=False, editable=False)  # the next slice carries on
    crashes = models.PositiveIntegerField(default=0, editable=False)  # runs in a row that died
    cursor = models.JSONField(default=dict, editable=False)  # the scraper's own bookmark
    last_run_at = models.DateTimeField("last run", null=True, editable=False)
    retry_at = models.DateTimeField(null=True, editable=False)  # no scheduled run before this
    resume_at = models.DateTimeField(null=True, editable=False)  # a failed page's next try
    listed_at = models.DateTimeField(null=True, editable=False)  # its entries were last read
    last_success_at = models.DateTimeField(null=True, editable=False)  # it last answered well
    last_new_at = models.DateTimeField("last new entry", null=True, editable=False)
    quiet_at = models.DateTimeField(null=True, editable=False)  # silence is unusual from then on
    condition = models.CharField(
        max_length=12, choices=Condition, default=Condition.HEALTHY, editable=False
    )
    last_error = models.TextField(blank=True, editable=False)
    reported_broken = models.BooleanField(default=False, editable=False)  # editors were emailed
    reporting_since = models.DateTimeField(null=True, editable=False)  # a run is emailing them
    listing_warning = models.TextField(blank=True, editable=False)
    selector_warning = models.TextField(blank=True, editable=False)
    proposed_selectors = models.JSONField(default=dict, editable=False)  # for those that broke

    gap = models.TextField(blank=True, editable=False)  # which entries are, or may be, missing
    # A shorter interval than the editor's, for a source whose listing has rolled over.
    shortened_interval = models.PositiveIntegerField(null=True, editable=False)
    stuck = models.PositiveIntegerField(default=0, editable=False)  # entries whose page is failing
    has_older = models.BooleanField(default=False, editable=False)  # than its first collection took
    wants_older = models.BooleanField(default=False, editable=False)  # an editor has asked for them

    class Meta:
        abstract = True
