"""Gives each new article its story."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from processing.db.locks import take_turn
from processing.models import Article
from processing.search.words import spaced_words
from processing.stories.comparison import original_of
from processing.stories.fingerprint import Fingerprint
from processing.stories.keys import Keys, retire
from processing.stories.text import Text

MOST_COMPARED = 3
TEXTS_IN_MEMORY = 16  # one that is ready for comparing takes ten times its size


def assign(articles: Sequence[Article], words: Mapping[UUID, str]) -> list[Article]:
    """Sets the stories of articles that this transaction is about to insert.

    `words` has the `spaced_words` of each one's content. Returns those that joined a story.
    """
    candidates = _candidates(words)
    known = {article.pk: article for article in articles}
    stored = {pk for alike in candidates.values() for pk in alike} - known.keys()
    known |= Article.objects.only("story", "origin", "url", "title", "content").in_bulk(stored)

    @lru_cache(TEXTS_IN_MEMORY)
    def text(pk: UUID) -> Text:
        return Text(known[pk], words.get(pk) or spaced_words(known[pk].content))

    joined = []
    for pk, alike in candidates.items():
        others = [text(other) for other in alike if other in known]
        if others and (original := original_of(text(pk), others)):
            known[pk].story = original.article.story
            joined.append(known[pk])
    return joined


def refresh(article: Article, former_content: str) -> None:
    """Lets later copies find an article by its new text."""
    _forget(article.pk, former_content)
    if fingerprint := Fingerprint.of(spaced_words(article.content)):
        keys = Keys([fingerprint])
        keys.take(fingerprint, article.pk)
        keys.save()


def detach(article: Article) -> None:
    """Gives a copy a story of its own."""
    article.story = uuid4()
    Article.objects.filter(pk=article.pk).update(story=article.story)


@receiver(pre_delete, sender=Article)
def forget_deleted(instance: Article, **kwargs: Any) -> None:
    _forget(instance.pk, instance.content)


def _forget(article_id: UUID, content: str) -> None:
    if fingerprint := Fingerprint.of(spaced_words(content)):
        retire(fingerprint, article_id)


def _candidates(words: Mapping[UUID, str]) -> dict[UUID, list[UUID]]:
    """For each text, the earlier ones that resemble it. Later ones can then find it in turn."""
    fingerprints = {pk: found for pk in words if (found := Fingerprint.of(words[pk]))}
    if not fingerprints:
        return {}
    take_turn("stories")  # or two runs could each store the first copy
    keys = Keys(list(fingerprints.values()))
    candidates = {}
    for pk, fingerprint in fingerprints.items():
        candidates[pk] = keys.candidates(fingerprint, MOST_COMPARED)
        keys.take(fingerprint, pk)
    keys.save()
    return candidates
