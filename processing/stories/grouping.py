"""Gives each new article its story."""

from collections.abc import Sequence
from uuid import uuid4

from processing.locks import take_turn
from processing.models import Article
from processing.search.words import encoded_words
from processing.stories.comparison import are_copies
from processing.stories.differences import Text
from processing.stories.fingerprint import Fingerprint
from processing.stories.keys import Keys, release

MOST_COMPARED = 3

_COMPARED_FIELDS = ("story", "origin", "url", "title", "content")


def assign(articles: Sequence[Article]) -> list[Article]:
    """Sets the stories of articles that this transaction is about to insert.

    Returns those that joined the story of another article.
    """
    texts = {article.pk: Text(article) for article in articles}
    prints = {pk: found for pk, text in texts.items() if (found := Fingerprint.of(text.words))}
    if not prints:
        return []
    take_turn("stories")  # or two runs could each store the first copy
    keys = Keys(list(prints.values()))
    candidates = {}
    for pk, fingerprint in prints.items():
        candidates[pk] = keys.candidates(fingerprint)[:MOST_COMPARED]
        keys.take(fingerprint, pk)
    keys.save()

    stored = {pk for alike in candidates.values() for pk in alike} - texts.keys()
    texts |= {a.pk: Text(a) for a in Article.objects.filter(pk__in=stored).only(*_COMPARED_FIELDS)}
    joined = []
    for pk, alike in candidates.items():
        text, others = texts[pk], filter(None, map(texts.get, alike))
        if original := next((other for other in others if are_copies(text, other)), None):
            text.article.story = original.article.story
            joined.append(text.article)
    return joined


def refresh(article: Article, former_content: str) -> None:
    """Lets later copies find an article by its new text."""
    if former := Fingerprint.of(encoded_words(former_content)):
        release(former, article.pk)
    if fingerprint := Fingerprint.of(encoded_words(article.content)):
        keys = Keys([fingerprint])
        keys.take(fingerprint, article.pk)
        keys.save()


def detach(article: Article) -> None:
    """Gives a copy a story of its own."""
    article.story = uuid4()
    Article.objects.filter(pk=article.pk).update(story=article.story)
