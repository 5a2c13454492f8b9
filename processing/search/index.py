"""Keeps each article's SearchEntry true to its text.

Triggers note every change, however it was made, and `catch_up` works the notes off.
"""

from collections.abc import Collection, Sequence
from itertools import batched
from uuid import UUID

from django.db import transaction

from processing.db import bulk
from processing.db.locks import take_turn
from processing.models import Article, SearchEntry, TextChange
from processing.search import topics
from processing.search.engines import engine
from processing.search.entries import DETAIL_FIELDS, Details, EntryWords, entry_of
from processing.search.texts import ANALYSIS
from processing.text.words import spaced_words

BATCH = 200

_TURN = "search index"  # or an older reading of a text could be written over a newer one


def add(entries: Sequence[EntryWords]) -> None:
    """For articles that this transaction is about to create."""
    _write(entries, with_lexemes=not engine().can_put_off_lexemes())


def drop_notes(ids: Collection[UUID]) -> None:
    """For articles whose entries, written by this transaction, already hold all their text."""
    TextChange.objects.filter(article_id__in=ids).delete()


def catch_up() -> None:
    """Indexes whatever has changed. Every search does so first."""
    while TextChange.objects.exists():
        with transaction.atomic():
            take_turn(_TURN)
            changes = dict(
                TextChange.objects.order_by("pk").values_list("pk", "article_id")[:BATCH]
            )
            _refresh(set(changes.values()))
            TextChange.objects.filter(pk__in=changes).delete()


def keep_up() -> None:
    """The workers' task: does all that has been put off."""
    catch_up()
    while True:
        with transaction.atomic():
            take_turn(_TURN)
            if not engine().add_some_lexemes():
                return


def fill() -> None:
    """Writes every article's entry into the empty table."""
    ids = list(Article.objects.order_by("scraped_at", "pk").values_list("pk", flat=True))
    for some in batched(ids, BATCH):
        _write(_read(some))


def _refresh(ids: set[UUID]) -> None:
    entries = _read(ids)
    SearchEntry.objects.filter(article__in=ids - {entry.article for entry in entries}).delete()
    _write(entries, unique=["article"], update=["words", "lexemes"])
    topics.sort_in(entries, are_new=False)


def _write(
    entries: Sequence[EntryWords], with_lexemes: bool = True, **on_conflict: list[str]
) -> None:
    lexemes = engine().lexemes
    rows = ((*entry, lexemes(entry.words) if with_lexemes else "") for entry in entries)
    bulk.insert(SearchEntry, ["article", "words", "lexemes"], rows, **on_conflict)


def _read(ids: Collection[UUID]) -> list[EntryWords]:
    articles = Article.objects.filter(pk__among=ids).order_by("scraped_at", "pk")
    return [
        entry_of(
            Details(*row[: -len(ANALYSIS)])._replace(analysis=row[-len(ANALYSIS) :]),
            spaced_words(content),
        )
        for content, *row in articles.values_list("content", *DETAIL_FIELDS)
    ]
