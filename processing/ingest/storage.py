"""Writes articles: new ones from events, and better text for those already stored."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.utils import timezone

from processing import stories
from processing.db import bulk
from processing.db.instances import instance
from processing.db.locks import take_storing_turn
from processing.events import ArticleScrapedEvent
from processing.ingest.signals import copy_strayed, late_copies_stored
from processing.models import Article, ArxivMetadata, Origin, SourceType, Topic
from processing.models.analysis import take_writing_turn
from processing.models.ids import uuid7
from processing.search import index, topics
from processing.search.entries import Details, EntryWords, entry_of
from processing.text.cleaning import one_line, storable
from processing.text.preparation import LONGEST_CONTENT, Prepared, prepare, storable_content

LONGEST_TITLE = 1000

# Keys of an event's metadata that belong in ArxivMetadata, and those that describe its text.
_PAPER_KEYS = ("sections", "pdf_available")
_TEXT_KEYS = ("text_source", "text_note", "truncated", "pdf_error")


def create_articles(events: Sequence[ArticleScrapedEvent]) -> list[Article]:
    """Call it inside a transaction: an article and its ArxivMetadata are saved together."""
    if not events:
        return []
    if any(event.article_id for event in events):
        index.catch_up()  # the id may be that of a deleted article which is still indexed
    take_storing_turn()
    # A topic may be deleted while its articles are being fetched.
    wanted_topics = {event.topic_id for event in events if event.topic_id}
    live_topics = Topic.objects.only("pk").in_bulk(wanted_topics)
    articles, texts, papers, entries = [], {}, [], []
    for event in events:
        text = _prepared(event)
        article = _article(event, text, has_topic=event.topic_id in live_topics)
        paper = new_paper(article, event) if event.source_type == SourceType.ARXIV else None
        articles.append(article)
        texts[article.pk] = text
        papers += [paper] if paper else []
        entries.append(_entry(article, paper, text))

    given = {event.story for event in events if event.story}
    late_copies = stories.assign(articles, texts, given)
    index.add(entries)
    bulk.insert_objects(articles)
    ArxivMetadata.objects.bulk_create(papers)
    index.drop_notes([paper.article_id for paper in papers])
    if late_copies:
        late_copies_stored.send(Article, articles=late_copies)
    topics.sort_in(entries, are_new=True)
    return articles


@transaction.atomic
def replace_text(event: ArticleScrapedEvent) -> None:
    """Gives a stored article the event's text."""
    take_storing_turn()
    take_writing_turn()  # before the row's lock, as reviewers do: it may have to leave its story
    article = Article.objects.select_for_update().filter(url_hash=event.url_hash).first()
    if article is None:
        return
    former_content, article.content = article.content, storable_content(event.content)
    kept = {key: value for key, value in article.metadata.items() if key not in _TEXT_KEYS}
    article.metadata = kept | _metadata(event)
    article.title = _title(event) or article.title
    article.authors = list(storable(event.authors)) or article.authors
    article.published_at = event.published_at or article.published_at
    article.save(update_fields=["content", "metadata", "title", "authors", "published_at"])
    if article.content != former_content:
        stories.refresh(article, former_content)
        if stories.has_strayed(article):
            copy_strayed.send(Article, article=article)


@transaction.atomic
def attach_sections(event: ArticleScrapedEvent) -> None:
    """Gives a stored paper the sections of its PDF, and leaves its text alone."""
    if not (article := Article.objects.select_for_update().filter(url_hash=event.url_hash).first()):
        return
    paper = getattr(article, "arxiv", None) or new_paper(article, event)
    paper.sections, paper.pdf_available = storable(event.metadata["sections"]), True
    paper.save()
    added = {key: value for key, value in _metadata(event).items() if key not in _TEXT_KEYS}
    article.metadata.pop("pdf_error", None)
    article.metadata.update(added)
    article.save(update_fields=["metadata"])


def origin_id(event: ArticleScrapedEvent) -> int:
    if event.origin_id:
        return event.origin_id
    name = one_line(event.source)[:200]
    return (Origin.objects.filter(name=name).first() or Origin.objects.create(name=name)).pk


def _title(event: ArticleScrapedEvent) -> str:
    return one_line(event.title)[:LONGEST_TITLE]


def _metadata(event: ArticleScrapedEvent) -> dict[str, Any]:
    metadata = {key: value for key, value in event.metadata.items() if key not in _PAPER_KEYS}
    if len(event.content) > LONGEST_CONTENT:
        metadata["truncated"] = True
    return storable(metadata)


def new_paper(article: Article, event: ArticleScrapedEvent) -> ArxivMetadata:
    return ArxivMetadata(
        article=article,
        arxiv_id=storable(event.metadata.get("arxiv_id")),
        authors=list(storable(event.authors)),
        pdf_available=event.metadata.get("pdf_available", False),
        sections=storable(event.metadata.get("sections", {})),
    )


def _prepared(event: ArticleScrapedEvent) -> Prepared:
    if event.prepared and event.prepared.fits(event.content):
        return event.prepared
    return prepare(event.content)


def _article(event: ArticleScrapedEvent, text: Prepared, *, has_topic: bool) -> Article:
    keywords = {"keywords": list(storable(event.keywords))} if event.keywords else {}
    values = {
        "id": event.article_id or uuid7(),
        "url_hash": event.url_hash,
        "source": event.source_type,
        "origin_id": origin_id(event),
        "topic_id": event.topic_id if has_topic else None,
        "story": event.story or uuid7(),
        "awaiting": True,
        "published_at": event.published_at,
        "scraped_at": event.scraped_at or timezone.now(),
        "url": storable(event.url),
        "title": _title(event),
        "authors": list(storable(event.authors)),
        "metadata": keywords | _metadata(event),
        "content": event.content if text.is_clean else storable_content(event.content),
    }
    # Made as if it had been read, so that a receiver who saves it updates the row.
    return instance(Article, values, DEFAULT_DB_ALIAS)


def _entry(article: Article, paper: ArxivMetadata | None, text: Prepared) -> EntryWords:
    details = Details(article.pk, article.title, article.url, article.metadata, article.authors)
    if paper:
        details = details._replace(arxiv_id=paper.arxiv_id, sections=paper.sections)
    return entry_of(details, text.words)
