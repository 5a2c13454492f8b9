from django.db import models


class Origin(models.Model):
    """What articles need to know of their source. It outlives the source."""

    name = models.CharField(max_length=200, db_index=True)
    prompt = models.TextField(blank=True)

    class Meta:
        ordering = ["name"]
        verbose_name = "source"

    def __str__(self) -> str:
        return self.name
