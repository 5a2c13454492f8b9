"""Keeps each article's SearchEntry true to its text.

Triggers note every change, however it was made, and `catch_up` works the notes off.
"""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db import connection, transaction

from processing.db.locks import take_turn
from processing.models import Article, ArxivMetadata, SearchEntry, TextChange
from processing.search.engines import engine
from processing.search.query import BREAK, TITLE_MARK
from processing.search.texts import ANALYSIS, SECTIONS, read_texts, strings_in
from processing.search.words import spaced_words

BATCH = 200


def add(
    articles: Sequence[Article], words: Mapping[UUID, str], papers: Sequence[ArxivMetadata]
) -> None:
    """Indexes articles that this transaction has just created, without reading them back.

    `words` has the `spaced_words` of each one's content.
    """
    parts = {new.pk: [spaced_words(new.title), words[new.pk]] for new in articles}
    for paper in papers:
        parts[paper.article_id] += map(spaced_words, strings_in(paper.sections))
    _write(parts)
    TextChange.objects.filter(article_id__in=parts).delete()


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
    _write({pk: list(map(spaced_words, parts)) for pk, parts in texts.items()})


def _write(articles: dict[UUID, list[str]]) -> None:
    """Takes the words of each article's texts, its title first."""
    rows = []
    for article_id, parts in articles.items():
        marked_title = " ".join(TITLE_MARK + word for word in parts[0].split())
        words = f" {BREAK} ".join(["", marked_title, *parts, ""])
        rows.append(
            SearchEntry(article_id=article_id, words=words, lexemes=engine().lexemes(words))
        )
    SearchEntry.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["article"], update_fields=["lexemes", "words"]
    )
