"""What became of the entries and articles at an address."""

from collections.abc import Collection
from dataclasses import replace
from urllib.parse import urlsplit

from django.db.models import Q

from collection.models import EntryState, ListedEntry, Reason, ScraperSetting
from collection.pipeline.identity import link_key
from collection.scrapers.factory import scraper_class
from collection.sources.explain.answers import MOST_ANSWERS, Answer, Disposition, dated, sentences
from processing.models import Alias, Article, DeletedArticle, FailedTask, Origin, Stage, TextSource
from processing.models.url_hash import UrlHash
from processing.text.links import page_address, spellings

_DELETED = Answer(Disposition.DELETED, "Someone removed the article, so it is not collected again.")

type Failures = dict[tuple[str, int | None], FailedTask]  # by hash and origin


def about_articles(url: str) -> list[Answer]:
    entries = _entries_at(url)
    hashes = {entry.article_hash for entry in entries} or _hashes_without_entries(url)
    found = Article.objects.filter(url_hash__in=hashes).select_related("origin")
    articles = {article.url_hash: article for article in found[:MOST_ANSWERS]}
    entries += _entries_under_other_links(articles.values(), entries)
    deleted = set(DeletedArticle.objects.filter(pk__in=hashes).values_list("pk", flat=True))
    failures = _failures(hashes | {entry.url_hash for entry in entries})

    answers = []
    for entry in entries:
        source, article = entry.source, articles.get(entry.article_hash)
        failure = failures.get((entry.url_hash, source.origin_id))
        if article and article.origin_id == source.origin_id and not entry.duplicate_of:
            answer = _stored(article, entry, failure)
        elif entry.state == EntryState.FILTERED:
            answer = Answer(Disposition.FILTERED, entry.note)
        elif article:
            answer = _duplicate(article)
        else:
            answer = _DELETED if entry.article_hash in deleted else _not_stored(entry, failure)
        answers.append(replace(answer, source=source.source, source_id=source.pk))
    told = {(entry.url_hash, entry.source.origin_id) for entry in entries}
    answers += [
        replace(_stored(article), source=article.origin.name)
        for article in articles.values()
        if (article.url_hash, article.origin_id) not in told
    ]
    return answers or [_DELETED] * bool(deleted) or _left_by_deleted_sources(failures)


def _entries_at(url: str) -> list[ListedEntry]:
    """Where entries share a link, its letter case and its fragment tell them apart."""
    listed = ListedEntry.objects.filter(link_key=link_key(url))
    urls = dict(listed.order_by("-id").values_list("pk", "url"))
    page, fragment = page_address(url), urlsplit(url).fragment
    same_page = [pk for pk, other in urls.items() if page_address(other) == page] or list(urls)
    same_place = [pk for pk in same_page if fragment and urls[pk].endswith(f"#{fragment}")]
    return _entries(Q(pk__in=(same_place or same_page)[:MOST_ANSWERS]))


def _hashes_without_entries(url: str) -> set[str]:
    """The address may be an alias, or of an article that has outlived its source's entries."""
    hashes = {UrlHash.from_url(spelling).value for spelling in spellings(url)}
    hashes.update(Alias.objects.resolve([url]).values())
    if Article.objects.filter(url_hash__in=hashes).exists():
        return hashes
    # Entries that share a link were hashed with a key, which went with their source.
    orphans = Origin.objects.filter(setting=None).values_list("pk", flat=True)
    keyed = Article.objects.filter(origin__in=list(orphans), url__in={url, *spellings(url)})
    return hashes | set(keyed.values_list("url_hash", flat=True)[:MOST_ANSWERS])


def _entries_under_other_links(
    articles: Collection[Article], known: list[ListedEntry]
) -> list[ListedEntry]:
    hashes = [article.url_hash for article in articles]
    origins = Origin.objects.filter(memberships__article__in=articles)
    listed_there = Q(source__origin__in=list(origins.values_list("pk", flat=True)))
    same_article = Q(url_hash__in=hashes) | Q(duplicate_of__in=hashes)
    return _entries(listed_there & same_article & ~Q(pk__in=[entry.pk for entry in known]))


def _entries(condition: Q) -> list[ListedEntry]:
    entries = ListedEntry.objects.filter(condition).select_related("source").defer("job")
    return sorted(entries, key=lambda entry: entry.pk)[-MOST_ANSWERS:]


def _failures(hashes: set[str]) -> Failures:
    tasks = FailedTask.objects.filter(url_hash__in=hashes, stage__in=[Stage.FETCH, Stage.STORE])
    return {(task.url_hash, task.origin_id): task for task in tasks.select_related("origin")}


def _stored(
    article: Article, entry: ListedEntry | None = None, failure: FailedTask | None = None
) -> Answer:
    notes = article.metadata
    cause = _open_cause(failure) or notes.get("text_note") or notes.get("pdf_error", "")
    is_feed_text = notes.get("text_source") == TextSource.FEED
    parts = [dated("It was collected at", article.scraped_at)]
    if cause:
        parts.append(f"Its {scraper_class(article.source).fetches} was not read: {cause}")
    if not article.content:
        parts.append("It has a title, but no text.")
    elif is_feed_text and not cause:
        parts.append("The source keeps the feed's own text.")
    is_barred = is_feed_text and entry and entry.reason == Reason.ROBOTS
    is_tried_again = failure and entry and not _why_no_run(entry.source)
    return Answer(
        Disposition.BARRED if is_barred else Disposition.STORED,
        sentences(*parts),
        next_try_at=failure.next_try_at if failure and is_tried_again else None,
        feed_text_stood_in=is_feed_text and bool(cause and article.content),
        article_id=article.pk,
        title=article.title,
    )


def _duplicate(article: Article) -> Answer:
    cause = f"It had already come from “{article.origin.name}”."
    return Answer(Disposition.DUPLICATE, cause, article_id=article.pk, title=article.title)


def _not_stored(entry: ListedEntry, failure: FailedTask | None) -> Answer:
    cause = _open_cause(failure) or entry.note
    if entry.state == EntryState.FAILED:
        if entry.reason == Reason.ROBOTS:
            return Answer(Disposition.BARRED, cause, given_up_entry_id=entry.pk)
        cause = sentences(cause, "It is not tried again unless an editor asks.")
        return Answer(Disposition.FAILED, cause, given_up_entry_id=entry.pk)
    outlook = _why_no_run(entry.source)
    if failure and failure.next_try_at and not outlook:
        return Answer(Disposition.FAILED, cause, next_try_at=failure.next_try_at)
    return Answer(
        Disposition.FAILED if _open_cause(failure) else Disposition.WAITING,
        sentences(cause, outlook or "The next run will fetch it."),
    )


def _left_by_deleted_sources(failures: Failures) -> list[Answer]:
    outlook = "Its source has since been removed, so no run will fetch it."
    return [
        Answer(Disposition.FAILED, sentences(task.cause, outlook), task.origin.name)
        for task in failures.values()
        if task.origin and not hasattr(task.origin, "setting")
    ]


def _open_cause(failure: FailedTask | None) -> str:
    return failure.cause if failure and not failure.resolved_at else ""


def _why_no_run(source: ScraperSetting) -> str:
    if not source.enabled:
        return "Its source is switched off, so no run will fetch it."
    if not source.interval_minutes:
        return "Its source is collected only by hand, and the next such run will fetch it."
    return ""
