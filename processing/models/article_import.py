from django.db import models
from django.utils import timezone


class ArticleImport(models.Model):
    """The report on a file that was imported in the admin."""

    file_name = models.CharField("file", max_length=255)
    username = models.CharField("by", max_length=150)
    imported_at = models.DateTimeField("imported", default=timezone.now)
    result = models.TextField()
    refusals = models.JSONField(default=list)

    class Meta:
        default_permissions = ("view", "add")
        verbose_name = "import of articles"
        verbose_name_plural = "imports of articles"

    def __str__(self) -> str:
        return self.file_name
