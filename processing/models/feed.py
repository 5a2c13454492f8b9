import secrets
import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone


def new_feed_secret() -> str:
    return secrets.token_urlsafe(32)


class Feed(models.Model):
    """A list of articles that whoever knows its address may read, while its maker may."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="feeds")
    name = models.CharField(max_length=200, help_text="The title that a feed reader shows.")
    filters = models.JSONField(default=dict, editable=False)  # an ArticleFilter's fields
    secret = models.CharField(max_length=43, unique=True, default=new_feed_secret, editable=False)
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)
    last_used_on = models.DateField("last read", null=True, editable=False)

    class Meta:
        default_permissions = ("view", "add", "delete")

    def __str__(self) -> str:
        return self.name
