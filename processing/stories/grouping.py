"""Gives each new article its story."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from processing.models import Article
from processing.stories.comparison import are_copies, original_of
from processing.stories.keys import Keys, retire
from processing.stories.text import Text
from processing.text.fingerprint import Fingerprint
from processing.text.preparation import Prepared
from processing.text.words import spaced_words, utf8_words

MOST_COMPARED = 3
TEXTS_IN_MEMORY = 16  # one that is ready for comparing takes ten times its size


def assign(
    articles: Sequence[Article], texts: Mapping[UUID, Prepared], given: Collection[UUID]
) -> list[Article]:
    """Sets the stories of articles that this transaction is about to insert.

    Those that came with one of the `given` stories keep it. Returns those that joined a story.
    """
    candidates = _candidates(texts)
    known = {article.pk: article for article in articles}
    stored = {pk for alike in candidates.values() for pk in alike} - known.keys()
    known |= Article.objects.only("story", "origin", "url", "title", "content").in_bulk(stored)

    @lru_cache(TEXTS_IN_MEMORY)
    def text(pk: UUID) -> Text:
        return Text(known[pk], texts[pk].words if pk in texts else spaced_words(known[pk].content))

    begun = set(Article.objects.filter(story__in=given).values_list("story", flat=True))
    joined = [article for article in articles if article.story in begun]
    for pk, alike in candidates.items():
        others = [text(other) for other in alike if other in known and known[pk].story not in given]
        if others and (original := original_of(text(pk), others)):
            known[pk].story = original.article.story
            joined.append(known[pk])
    return joined


def refresh(article: Article, former_content: str) -> None:
    """Lets later copies find an article by its new text."""
    _forget(article.pk, former_content)
    if fingerprint := Fingerprint.of(utf8_words(article.content)):
        keys = Keys([fingerprint])
        keys.take(fingerprint, article.pk)
        keys.save()


def has_strayed(article: Article) -> bool:
    """Whether its story has other articles, and its text is no longer a copy of theirs."""
    others = Article.objects.filter(story=article.story).exclude(pk=article.pk)
    if not (earliest := others.order_by("scraped_at")[:MOST_COMPARED]):
        return False
    text, *texts = (Text(each, spaced_words(each.content)) for each in (article, *earliest))
    return not (text.words and any(are_copies(text, t) for t in texts if t.words))


def detach(article: Article) -> None:
    """Gives a copy a story of its own."""
    article.story = uuid4()
    Article.objects.filter(pk=article.pk).update(story=article.story)


@receiver(pre_delete, sender=Article)
def forget_deleted(instance: Article, **kwargs: Any) -> None:
    _forget(instance.pk, instance.content)


def _forget(article_id: UUID, content: str) -> None:
    if fingerprint := Fingerprint.of(utf8_words(content)):
        retire(fingerprint, article_id)


def _candidates(texts: Mapping[UUID, Prepared]) -> dict[UUID, list[UUID]]:
    """For each text, the earlier ones that resemble it. Later ones can then find it in turn."""
    fingerprints = {pk: text.fingerprint for pk, text in texts.items() if text.fingerprint}
    if not fingerprints:
        return {}
    keys = Keys(list(fingerprints.values()))
    candidates = {}
    for pk, fingerprint in fingerprints.items():
        candidates[pk] = keys.candidates(fingerprint, MOST_COMPARED)
        keys.take(fingerprint, pk)
    keys.save()
    return candidates
