"""What an installation remembers about itself."""

from django.contrib.auth.models import Group
from django.db import models


class DefaultGroup(models.Model):
    """A group that Gleanery made, and which an administrator may since have changed or deleted."""

    name = models.CharField(max_length=150, primary_key=True)
    group = models.OneToOneField(Group, models.SET_NULL, null=True, related_name="+")
    granted = models.JSONField(default=list)  # each permission is given once, and never again

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class SecretKeyDigest(models.Model):
    """The one row that tells which SECRET_KEY signs this database's tasks."""

    digest = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
