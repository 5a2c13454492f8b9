import uuid
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from processing.models.article import Article
from processing.models.origin import Origin

BY_A_PERSON = ~Q(username="")


class Verdict(models.TextChoices):
    RELEVANT = "relevant"
    NOT_RELEVANT = "not_relevant", "Not relevant"


class AnalysisQuerySet(models.QuerySet["Analysis"]):
    def bulk_create(
        self, objs: Iterable["Analysis"], *args: Any, **kwargs: Any
    ) -> list["Analysis"]:
        analyses = list(objs)
        for analysis in analyses:
            analysis.mirror_article()
        return super().bulk_create(analyses, *args, **kwargs)


class Analysis(models.Model):
    """Written through `processing.review.decisions`, which keeps a story's copies in step."""

    article = models.OneToOneField(Article, models.CASCADE, related_name="analysis")
    verdict = models.CharField(max_length=12, choices=Verdict)
    summary = models.TextField(blank=True)
    key_points = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    username = models.CharField(max_length=150, blank=True, editable=False)  # outlives the user
    model_name = models.CharField(max_length=200, blank=True)
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(default=timezone.now)
    # Shared by the rows that were written together, and new with every edit.
    decision = models.UUIDField(default=uuid.uuid4, editable=False, db_index=True)
    inherited = models.BooleanField(default=False, editable=False)  # decided on another copy
    history = models.JSONField(default=list, editable=False)  # what undo brings back, oldest first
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
            models.Index(
                fields=["origin", "verdict"], condition=BY_A_PERSON, name="analysis_by_origin"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_verdict_display()}: {self.article}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.mirror_article()
        if self.user:
            self.username = self.user.get_username()
        super().save(*args, **kwargs)

    def mirror_article(self) -> None:
        if self.origin_id is None or self.scraped_at is None:
            self.origin_id, self.scraped_at = self.article.origin_id, self.article.scraped_at

    @property
    def author(self) -> str:
        return self.username or self.model_name

    @property
    def to_check(self) -> bool:
        """Whether a model wrote it and no person has confirmed or edited it."""
        return bool(self.model_name) and not self.username
