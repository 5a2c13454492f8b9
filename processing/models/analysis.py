import re
import unicodedata
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models import Q
from django.dispatch import Signal
from django.utils import timezone

from processing.db.locks import take_turn
from processing.models.article import Article
from processing.models.origin import Origin

LONGEST_TAG = 100
BY_A_PERSON = ~Q(username="")
JUDGED = BY_A_PERSON & Q(unread=False)  # `Version.is_judged`, for queries

# Sent with `article_ids`, inside the transaction, when analyses are written through the ORM.
written_directly = Signal()


def take_writing_turn() -> None:
    """Writers go one at a time, so times follow commits and polling by them misses nothing."""
    take_turn("decisions")


@contextmanager
def _writing_directly() -> Iterator[list[uuid.UUID]]:
    """Yields a list for the ids of the articles concerned."""
    article_ids: list[uuid.UUID] = []
    with transaction.atomic():
        take_writing_turn()
        yield article_ids
        written_directly.send(Analysis, article_ids=article_ids)


class Verdict(models.TextChoices):
    RELEVANT = "relevant"
    NOT_RELEVANT = "not_relevant", "Not relevant"


class Version(models.Model):
    """What an analysis says at one time, and who says so."""

    verdict = models.CharField(max_length=12, choices=Verdict)
    summary = models.TextField(blank=True)
    key_points = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    username = models.CharField(max_length=150, blank=True, editable=False)  # outlives the user
    model_name = models.CharField(max_length=200, blank=True)
    unread = models.BooleanField(default=False)  # dismissed in bulk, which is no judgement
    for_briefings = models.BooleanField(default=True)  # false for an imported library
    saved_at = models.DateTimeField(default=timezone.now)
    # Shared by the rows that were written together, and new with every edit.
    decision = models.UUIDField(default=uuid.uuid4, editable=False)
    inherited = models.BooleanField(default=False, editable=False)  # decided on another copy

    class Meta:
        abstract = True

    @property
    def version(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in VERSION_FIELDS}

    @property
    def author(self) -> str:
        return self.username or self.model_name

    @property
    def to_check(self) -> bool:
        """Whether a model wrote it and no person has confirmed or edited it."""
        return bool(self.model_name) and not self.username

    @property
    def is_judged(self) -> bool:
        """Whether a person gave the verdict on this very story."""
        return bool(self.username) and not self.unread


VERSION_FIELDS = (
    *("verdict", "summary", "key_points", "tags", "user_id", "username", "model_name"),
    *("unread", "for_briefings", "saved_at", "decision", "inherited"),
)


class AnalysisQuerySet(models.QuerySet["Analysis"]):
    """Reports its writes, so that users' own code leaves revisions too."""

    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        analyses = [analysis.completed() for analysis in objs]
        with _writing_directly() as written:
            written += [analysis.article_id for analysis in analyses]
            return super().bulk_create(analyses, *args, **kwargs)

    def update(self, **kwargs: Any) -> int:
        with _writing_directly() as written:
            written += self.values_list("article", flat=True)
            return super().update(**kwargs)

    def delete(self) -> tuple[int, dict[str, int]]:
        with _writing_directly() as written:
            written += self.values_list("article", flat=True)
            return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]


class Analysis(Version):
    """Written through `processing.review`, which keeps a story's copies in step."""

    article = models.OneToOneField(Article, models.CASCADE, related_name="analysis")
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(auto_now=True)  # even when `saved_at` is an import's own
    # `to_check` for queries. As a column it has statistics, which two conditions lack.
    unchecked = models.GeneratedField(
        expression=models.ExpressionWrapper(
            Q(username="", model_name__gt=""), models.BooleanField()
        ),
        output_field=models.BooleanField(),
        db_persist=True,
    )
    # The article's, so that a source's relevance and the lists by verdict each read one index.
    scraped_at = models.DateTimeField(null=True, editable=False)
    origin = models.ForeignKey(
        Origin, models.DO_NOTHING, null=True, editable=False, related_name="+", db_index=False
    )

    objects = AnalysisQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "analyses"
        indexes = [
            models.Index(
                fields=["scraped_at", "article"],
                condition=Q(unchecked=True),
                name="analysis_to_check",
            ),
            models.Index(fields=["verdict", "scraped_at", "article"], name="analysis_by_verdict"),
            # With the columns of its condition, or SQLite would read each row for them.
            models.Index(
                fields=["origin", "verdict", "unread", "username"],
                condition=JUDGED,
                name="analysis_judged",
            ),
            models.Index(fields=["changed_at", "article"], name="analysis_changed"),
            models.Index(fields=["saved_at", "article"], name="analysis_decided"),
            models.Index(
                fields=["verdict", "saved_at", "article"], name="analysis_verdict_decided"
            ),
            models.Index(fields=["username", "saved_at", "article"], name="analysis_by_reviewer"),
            models.Index(fields=["scraped_at", "article", "saved_at"], name="analysis_order"),
            models.Index(
                fields=["username", "scraped_at", "article"], name="analysis_reviewer_order"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_verdict_display()}: {self.article}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.user:
            self.username = self.user.get_username()
        self.completed()
        with _writing_directly() as written:
            written.append(self.article_id)
            super().save(*args, **kwargs)
        self.refresh_from_db(fields=["decision", "saved_at"])  # an edit renews them

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with _writing_directly() as written:
            written.append(self.article_id)
            return super().delete(*args, **kwargs)

    def completed(self) -> Analysis:
        """Fills in what it repeats of its article and its user."""
        if self.origin_id is None or self.scraped_at is None:
            self.origin_id, self.scraped_at = self.article.origin_id, self.article.scraped_at
        if not self.username and self.user:
            self.username = self.user.get_username()
        return self


def tag_key(tag: str) -> str:
    """Spellings with the same key are one tag: "LLM agents" and "llm-agents"."""
    folded = unicodedata.normalize("NFKC", tag).casefold()
    return re.sub(r"[\s_\-\u2010-\u2015]", "", folded)[:LONGEST_TAG] or folded[:LONGEST_TAG]


class Tagging(models.Model):
    """One tag of an article's analysis, where an index can find it."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="taggings")
    key = models.CharField(max_length=LONGEST_TAG)
    name = models.CharField(max_length=LONGEST_TAG)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["key", "article"], name="tagging_by_key")]

    def __str__(self) -> str:
        return self.name
