from django.db import models
from django.utils import timezone

from processing.models.fields import MetadataField, MirrorField, OrderedDictField, Unstored
from processing.models.ids import uuid7
from processing.models.origin import Origin
from processing.models.topic import Topic


class SourceType(models.TextChoices):
    RSS = "rss", "Feed"
    ARXIV = "arxiv", "arXiv"
    BLOG = "blog", "Blog"


class TextSource(models.TextChoices):
    """The values of `Article.metadata["text_source"]`."""

    PAGE = "page"
    FEED = "feed"
    ABSTRACT = "abstract"


class Article(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid7, editable=False)
    url_hash = models.CharField(max_length=64, unique=True, editable=False)
    source = models.CharField("type", max_length=5, choices=SourceType)
    origin = models.ForeignKey(
        Origin, models.PROTECT, related_name="articles", verbose_name="source", db_index=False
    )
    topic = models.ForeignKey(
        Topic, models.SET_NULL, null=True, blank=True, related_name="articles", db_index=False
    )
    story = models.UUIDField(default=uuid7, editable=False, db_index=True)
    # Mirrors "has no Analysis", so that the queue reads a small index and not the archive.
    awaiting = MirrorField(default=True, editable=False)
    published_at = models.DateTimeField("published", null=True, blank=True)
    scraped_at = models.DateTimeField("collected", null=True, default=timezone.now)
    url = models.TextField()
    title = models.TextField()
    authors = models.JSONField(default=list, blank=True)
    metadata = MetadataField(default=dict, blank=True)
    content = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["scraped_at", "id", "published_at"], name="article_order"),
            models.Index(fields=["published_at"], name="article_by_publication"),
            models.Index(fields=["origin", "scraped_at"], name="article_by_origin"),
            models.Index(fields=["topic", "scraped_at"], name="article_by_topic"),
            models.Index(fields=["source", "scraped_at"], name="article_by_type"),
            models.Index(
                fields=["scraped_at", "id", "topic"],
                condition=models.Q(awaiting=True),
                name="article_queue",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def attach_sections(self) -> None:
        """Lets receivers read a paper's sections as `metadata["sections"]`."""
        if hasattr(self, "arxiv"):
            self.metadata["sections"] = Unstored(self.arxiv.sections)


class ArxivMetadata(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid7, editable=False)
    article = models.OneToOneField(Article, models.CASCADE, related_name="arxiv")
    arxiv_id = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    authors = models.JSONField(default=list, blank=True)
    pdf_available = models.BooleanField(default=False)
    sections = OrderedDictField(default=dict, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = "arXiv metadata"

    def __str__(self) -> str:
        return f"arXiv:{self.arxiv_id}"


class DeletedArticle(models.Model):
    """Keeps a deleted article from returning while its source still lists it."""

    url_hash = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.url_hash
