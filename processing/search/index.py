"""Keeps each article's SearchEntry true to its text.

Triggers note every change, however it was made, and `catch_up` works the notes off.
"""

from collections.abc import Sequence
from uuid import UUID

from django.db import connection, transaction

from processing.locks import take_turn
from processing.models import Article, ArxivMetadata, SearchEntry, TextChange
from processing.search.engines import engine
from processing.search.query import BREAK, TITLE_MARK
from processing.search.texts import ANALYSIS, SECTIONS, read_texts, strings_in
from processing.search.words import spaced_words

BATCH = 200


def add(articles: Sequence[Article], papers: Sequence[ArxivMetadata]) -> None:
    """Indexes articles that this transaction has just created, without reading them back."""
    sections = {paper.article_id: strings_in(paper.sections) for paper in papers}
    _write({new.pk: [new.title, new.content, *sections.get(new.pk, ())] for new in articles})
    TextChange.objects.filter(article_id__in=[article.pk for article in articles]).delete()


def catch_up() -> None:
    """Indexes whatever has changed. Every search does so first."""
    while TextChange.objects.exists():
        with transaction.atomic():
            take_turn("search index")  # or an older reading could be written over a newer one
            changes = dict(
                TextChange.objects.order_by("pk").values_list("pk", "article_id")[:BATCH]
            )
            _refresh(set(changes.values()))
            TextChange.objects.filter(pk__in=changes).delete()


def distrust() -> None:
    """Notes every article as changed, for when the triggers were not there to see."""
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO processing_textchange (article_id)"
            " SELECT id FROM processing_article ORDER BY scraped_at"
        )
    SearchEntry.objects.exclude(article__in=Article.objects.all()).delete()


def _refresh(ids: set[UUID]) -> None:
    texts = read_texts(ids, "title", *ANALYSIS, "content", SECTIONS)
    SearchEntry.objects.filter(article__in=ids - texts.keys()).delete()
    _write(texts)


def _write(texts: dict[UUID, list[str]]) -> None:
    entries = [_entry(article_id, *parts) for article_id, parts in texts.items()]
    SearchEntry.objects.bulk_create(
        entries,
        update_conflicts=True,
        unique_fields=["article"],
        update_fields=["lexemes", "words"],
    )


def _entry(article_id: UUID, title: str, *others: str) -> SearchEntry:
    title = spaced_words(title)
    marked = " ".join(TITLE_MARK + word for word in title.split())
    words = f" {BREAK} ".join(["", marked, title, *map(spaced_words, others), ""])
    return SearchEntry(article_id=article_id, words=words, lexemes=engine().lexemes(words))
