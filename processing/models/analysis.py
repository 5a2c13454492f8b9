from django.conf import settings
from django.db import models
from django.utils import timezone

from processing.models.article import Article


class Verdict(models.TextChoices):
    RELEVANT = "relevant"
    NOT_RELEVANT = "not_relevant", "Not relevant"


class Analysis(models.Model):
    article = models.OneToOneField(Article, models.CASCADE, related_name="analysis")
    verdict = models.CharField(max_length=12, choices=Verdict)
    summary = models.TextField(blank=True)
    key_points = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    model_name = models.CharField(max_length=200, blank=True)
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"{self.get_verdict_display()}: {self.article}"
