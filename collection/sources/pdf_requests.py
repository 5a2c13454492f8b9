"""One paper's PDF, whatever its source's settings."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django_q.tasks import async_task

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.pipeline import single
from collection.pipeline.identity import link_key
from processing.models import Article


def can_fetch_pdf(article: Article) -> bool:
    has_pdf = hasattr(article, "arxiv") and article.arxiv.pdf_available
    return not has_pdf and bool(single.pdf_job(article))


def pdf_is_requested(article: Article) -> bool:
    return _entries_of(article).filter(state=EntryState.REFETCH).exists()


@transaction.atomic
def fetch_pdf(article: Article) -> bool:
    """Returns False if the article is no paper, or has its PDF already."""
    if not can_fetch_pdf(article):
        return False
    if entry := _entries_of(article).order_by("pk").first():
        entry.state, entry.job = EntryState.REFETCH, single.pdf_job(article)
        entry.save(update_fields=["state", "job"])
        # Not `collect_now`, which would list the source again as well.
        ScraperSetting.objects.filter(pk=entry.source_id).update(unfinished=True)
        transaction.on_commit(lambda: async_task("collection.tasks.collect_due"))
    else:
        transaction.on_commit(
            lambda: async_task("collection.pipeline.single.attach_pdf", article.url_hash)
        )
    return True


def _entries_of(article: Article) -> QuerySet[ListedEntry]:
    working = Q(source__enabled=True, source__retry_at=None)
    return ListedEntry.objects.filter(
        working, link_key=link_key(article.url), url_hash=article.url_hash
    )
