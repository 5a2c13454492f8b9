import uuid

from django.core.exceptions import ValidationError
from django.db import models

from processing.db.names import name_key
from processing.keywords import validate_keywords

NO_TOPIC = "(none)"  # what filters take for "no topic"
_RESERVED_NAMES = (NO_TOPIC, "null")


def validate_topic_name(name: str) -> None:
    if name_key(name) in _RESERVED_NAMES:
        raise ValidationError(f"“{name}” stands for no topic. Choose another name.")


class Topic(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200, unique=True, validators=[validate_topic_name])
    description = models.TextField(blank=True)
    keywords = models.JSONField(default=list, blank=True, validators=[validate_keywords])
    search = models.CharField(
        max_length=2000,
        blank=True,
        help_text="Articles that match it belong to this topic, whatever their source.",
    )
    prompt = models.TextField(
        blank=True, help_text="What the LLM analyser should look for in this topic's articles."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
