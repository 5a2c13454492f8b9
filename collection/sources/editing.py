"""Adding, changing and deleting sources, for the admin and for commands."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from collection.models import ScraperSetting
from collection.monitoring.health import needing_attention
from collection.sources import on_demand
from processing.models import FailedTask, Stage
from processing.text.links import host, page_address

_MAY_MEND = {
    *("source_type", "url", "arxiv_query", "selectors", "secret_headers"),
    *("enabled", "fetch_full_text", "fetch_pdf", "use_browser", "path_prefix"),
}


def source_key(url: str, arxiv_query: str) -> tuple[str, str]:
    """Equal for sources that differ only in the address's scheme, `www.` or last slash."""
    site, slash, rest = page_address(url).partition("/")
    return site.lower() + slash + rest, arxiv_query


def same_source(draft: ScraperSetting) -> ScraperSetting | None:
    wanted = source_key(draft.url, draft.arxiv_query)
    on_host = ScraperSetting.objects.filter(url__icontains=host(draft.url)).order_by("pk")
    alike = on_host.only("source", "url", "arxiv_query", "enabled")
    return next((s for s in alike if source_key(s.url, s.arxiv_query) == wanted), None)


def save_changes(
    source: ScraperSetting, fields: Collection[str], *, may_collect: bool = True
) -> bool:
    """Writes only these fields, since a run may be writing the others.

    A scheduled source in trouble is collected at once if the change may mend it, and does not
    wait out its back-off. Returns whether that is so.
    """
    if "interval_minutes" in fields:
        source.shortened_interval, fields = None, [*fields, "shortened_interval"]
    if "selectors" in fields:
        source.proposed_selectors, fields = {}, [*fields, "proposed_selectors"]
    source.save(update_fields=fields)
    if not may_collect or _MAY_MEND.isdisjoint(fields):
        return False
    row = ScraperSetting.objects.filter(pk=source.pk, interval_minutes__isnull=False)
    return needing_attention(row).exists() and bool(on_demand.collect_now(row))


@transaction.atomic
def switch(sources: QuerySet[ScraperSetting], *, on: bool) -> None:
    """A source that is switched on again gets a fresh try."""
    changing = sources.exclude(enabled=on)
    if on:
        changing.filter(retry_at__isnull=False).update(retry_at=timezone.now())
    changing.update(enabled=on, requested_at=None)


@transaction.atomic
def delete(sources: QuerySet[ScraperSetting]) -> None:
    """The articles stay. Failures that only the source could mend are closed."""
    stages = (Stage.DISCOVER, Stage.FETCH, Stage.STORE)
    FailedTask.objects.filter(origin__in=sources.values("origin"), stage__in=stages).resolve()
    sources.delete()
