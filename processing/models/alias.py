from django.db import models


class Alias(models.Model):
    """Another address of an article: where its link led, or what its page calls canonical."""

    key = models.BigIntegerField(primary_key=True)  # a digest of the address
    # Not a foreign key, so that a deleted article does not return under its other address.
    # Empty once the address has turned out to serve several articles.
    url_hash = models.CharField(max_length=64, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.key)
