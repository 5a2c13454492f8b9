import uuid

from django.db import models

from processing.keywords import validate_keywords


class Topic(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200, unique=True)
    description = models.TextField(blank=True)
    keywords = models.JSONField(default=list, blank=True, validators=[validate_keywords])
    prompt = models.TextField(
        blank=True, help_text="What the LLM analyser should look for in this topic's articles."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
