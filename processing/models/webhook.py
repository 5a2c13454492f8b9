import secrets
import uuid
from base64 import b64encode
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from processing.models.article import Article
from processing.models.briefing import Briefing
from processing.models.topic import Topic


def new_signing_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(models.Model):
    name = models.CharField(max_length=100, unique=True, help_text="Such as the channel's name.")
    url = models.CharField("address", max_length=2000)
    on_relevant = models.BooleanField("when a person marks a story relevant", default=True)
    on_briefing = models.BooleanField("when a briefing is issued", default=True)
    topic = models.ForeignKey(
        Topic,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Only this topic's stories and briefings.",
    )
    enabled = models.BooleanField(default=True)
    secret = models.CharField(
        "signing secret",
        max_length=50,
        default=new_signing_secret,
        editable=False,
        help_text="With it, a Standard Webhooks library can verify that a call came from here.",
    )

    def __str__(self) -> str:
        return self.name

    @property
    def host(self) -> str:
        """The part of the address that is no secret."""
        return urlsplit(self.url).hostname or ""


class WebhookCall(models.Model):
    """A call that a webhook is owed, about an article or a briefing."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="calls")
    article = models.ForeignKey(Article, models.CASCADE, null=True, related_name="+")
    briefing = models.ForeignKey(Briefing, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, db_index=True)  # empty once it is made or given up
    sent_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"msg_{self.pk.hex}"
