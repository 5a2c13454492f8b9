"""What a stored article gains when a source lists it again."""

from collections.abc import Sequence

from processing.events import ArticleScrapedEvent
from processing.ingest.memberships import add_sources, add_topics
from processing.ingest.storage import new_paper, origin_id
from processing.models import Article, SourceType
from processing.text.cleaning import storable

# Keys of a paper's metadata that arXiv may fill in or change at any time.
_ARXIV_KEYS = ("comment", "doi", "journal_ref", "categories")


def meet_again(known: Sequence[tuple[Article, ArticleScrapedEvent]]) -> None:
    """The articles join the sources that list them again, and those sources' topics."""
    origins = ((article, origin_id(event)) for article, event in known)
    add_sources((article.pk, origin) for article, origin in origins if origin != article.origin_id)
    add_topics(
        (article.pk, event.topic_id)
        for article, event in known
        if event.topic_id and event.topic_id != article.topic_id
    )
    for article, event in known:
        if event.source_type == SourceType.ARXIV:
            _learn_from_arxiv(article, event)


def _learn_from_arxiv(article: Article, event: ArticleScrapedEvent) -> None:
    """A paper may have come through a feed, or have been accepted somewhere since."""
    if not hasattr(article, "arxiv"):
        new_paper(article, event).save()
    told = {key: storable(event.metadata[key]) for key in _ARXIV_KEYS if event.metadata.get(key)}
    if article.metadata | told != article.metadata:
        stored = Article.objects.select_for_update(no_key=True).only("metadata").get(pk=article.pk)
        stored.metadata |= told
        stored.save(update_fields=["metadata"])
        article.metadata |= told
