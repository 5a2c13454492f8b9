"""Writes articles: new ones from events, and better text for those already stored."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from processing import stories
from processing.events import ArticleScrapedEvent
from processing.ingest.memberships import add_sources, add_topics
from processing.ingest.signals import late_copies_stored
from processing.models import Article, ArxivMetadata, Origin, SourceType, Topic
from processing.models.ids import uuid7
from processing.search import index
from processing.search.words import spaced_words
from processing.text.cleaning import one_line, storable

LONGEST_CONTENT = 1_000_000
LONGEST_TITLE = 1000

# Keys of an event's metadata that belong in ArxivMetadata, and those that describe its text.
_PAPER_KEYS = ("sections", "pdf_available")
_TEXT_KEYS = ("text_source", "text_note", "truncated", "pdf_error")


def create_articles(events: Sequence[ArticleScrapedEvent]) -> list[Article]:
    """Call it inside a transaction: an article and its ArxivMetadata are saved together."""
    # A topic may be deleted while its articles are being fetched.
    wanted_topics = {event.topic_id for event in events if event.topic_id}
    topics = set(Topic.objects.filter(pk__in=wanted_topics).values_list("pk", flat=True))
    articles = [
        Article(
            id=event.article_id or uuid7(),
            scraped_at=event.scraped_at or timezone.now(),
            url=storable(event.url),
            url_hash=event.url_hash,
            source=event.source_type,
            origin_id=origin_id(event),
            topic_id=event.topic_id if event.topic_id in topics else None,
            title=one_line(event.title)[:LONGEST_TITLE],
            authors=list(storable(event.authors)),
            published_at=event.published_at,
            **_text_fields(event, {"keywords": list(event.keywords)} if event.keywords else {}),
        )
        for event in events
    ]
    words = {article.pk: spaced_words(article.content) for article in articles}
    late_copies = stories.assign(articles, words)
    for article, event in zip(articles, events, strict=True):
        article.story = event.story or article.story
    Article.objects.bulk_create(articles)
    papers = ArxivMetadata.objects.bulk_create(
        _paper(article, event)
        for article, event in zip(articles, events, strict=True)
        if event.source_type == SourceType.ARXIV
    )
    index.add(articles, words, papers)
    if late_copies:
        late_copies_stored.send(Article, articles=late_copies)
    return articles


def add_paper_metadata(article: Article, event: ArticleScrapedEvent) -> None:
    """A paper that first came through a feed or a blog gains what arXiv knows of it."""
    if event.source_type == SourceType.ARXIV and not hasattr(article, "arxiv"):
        _paper(article, event).save()


def add_memberships(known: Sequence[tuple[Article, ArticleScrapedEvent]]) -> None:
    """Stored articles join the sources that list them again, and those sources' topics."""
    origins = ((article, origin_id(event)) for article, event in known)
    add_sources((article.pk, origin) for article, origin in origins if origin != article.origin_id)
    add_topics(
        (article.pk, event.topic_id)
        for article, event in known
        if event.topic_id and event.topic_id != article.topic_id
    )


@transaction.atomic
def replace_text(event: ArticleScrapedEvent) -> None:
    """Gives a stored article the event's text, and its sections if it has any."""
    article = Article.objects.select_for_update().filter(url_hash=event.url_hash).first()
    if article is None:
        return
    kept = {key: value for key, value in article.metadata.items() if key not in _TEXT_KEYS}
    fields = _text_fields(event, kept)
    former_content = article.content
    article.content, article.metadata = fields["content"], fields["metadata"]
    article.title = one_line(event.title)[:LONGEST_TITLE] or article.title
    article.authors = list(storable(event.authors)) or article.authors
    article.published_at = event.published_at or article.published_at
    if sections := storable(event.metadata.get("sections")):
        ArxivMetadata.objects.update_or_create(
            article=article, defaults={"sections": sections, "pdf_available": True}
        )
    article.save(update_fields=["content", "metadata", "title", "authors", "published_at"])
    if article.content != former_content:
        stories.refresh(article, former_content)


def origin_id(event: ArticleScrapedEvent) -> int:
    if event.origin_id:
        return event.origin_id
    name = one_line(event.source)[:200]
    return (Origin.objects.filter(name=name).first() or Origin.objects.create(name=name)).pk


def _text_fields(event: ArticleScrapedEvent, metadata: dict[str, Any]) -> dict[str, Any]:
    metadata = metadata | {k: v for k, v in event.metadata.items() if k not in _PAPER_KEYS}
    if len(event.content) > LONGEST_CONTENT:
        metadata["truncated"] = True
    return {"content": storable(event.content[:LONGEST_CONTENT]), "metadata": storable(metadata)}


def _paper(article: Article, event: ArticleScrapedEvent) -> ArxivMetadata:
    return ArxivMetadata(
        article=article,
        arxiv_id=storable(event.metadata.get("arxiv_id")),
        authors=list(storable(event.authors)),
        pdf_available=event.metadata.get("pdf_available", False),
        sections=storable(event.metadata.get("sections", {})),
    )
