import secrets
from hashlib import sha256

from django.conf import settings
from django.db import models
from django.utils import timezone


def token_digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow, salted hash would add nothing.
    return sha256(secret.encode()).hexdigest()


class ApiToken(models.Model):
    """Lets a program act as a user. Only a hash of the secret is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100, help_text="Which program will use it.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)
    last_used_on = models.DateField("last used", null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Saves the token with a new secret, which is returned and cannot be had again."""
        secret = f"gleanery_{secrets.token_urlsafe(32)}"
        self.digest = token_digest(secret)
        self.save()
        return secret
