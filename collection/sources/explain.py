"""What became of an address, told from the database alone.

Scripts look for the verdict's word, so no sentence here uses the word of another verdict.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.models.secret_headers import split_credentials
from collection.monitoring import health
from collection.pipeline.identity import link_key
from collection.sources import naming
from collection.web.errors import RobotsError
from processing.models import Article, DeletedArticle, FailedTask, SourceType, Stage, TextSource
from processing.models.url_hash import UrlHash
from processing.text.links import arxiv_id, arxiv_id_in_path, canonical_url, page_address, paper_url

MOST_ENTRIES = 20  # a podcast can list thousands under one link
MOST_NEIGHBOURS = 3

_ARXIV_ID_PREFIX = re.compile(r"(?:https?://)?(?:(?:dx\.)?doi\.org/)?(?:10\.48550/)?arxiv[:.]\s*")
_STOOD_IN = "The feed's text stood in for the page."


class Disposition(StrEnum):
    """In the order in which answers are given."""

    SOURCE = "source"
    STORED = "stored"
    BARRED = "barred by robots.txt"
    DUPLICATE = "duplicate"
    DELETED = "deleted"
    FAILED = "failed"
    WAITING = "waiting"
    FILTERED = "filtered"
    NEVER_LISTED = "never listed"


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: Disposition
    cause: str
    source: str = ""
    source_id: int | None = None
    next_try_at: datetime | None = None
    feed_text_stood_in: bool = False
    article_id: UUID | None = None
    title: str = ""

    @property
    def details(self) -> str:
        retry = _sentence_with(self.next_try_at, "The next try is due at")
        return " ".join(filter(None, [self.cause, _STOOD_IN * self.feed_text_stood_in, retry]))


_DELETED = Answer(Disposition.DELETED, "Someone removed the article, so it is not collected again.")


@dataclass(frozen=True, slots=True)
class Explanation:
    url: str
    answers: list[Answer]  # never empty

    @property
    def verdict(self) -> Disposition:
        return self.answers[0].verdict


def explain(typed: str) -> Explanation:
    """Raises ValidationError if `typed` is neither an address nor an arXiv id or category."""
    if paper := _paper_id(typed):
        url, answers = paper_url(paper), []
    else:
        fields = _source_fields(typed)
        answers = _about_sources(fields)
        if query := fields["arxiv_query"]:
            nobody = Answer(Disposition.NEVER_LISTED, "No source asks arXiv for exactly this.")
            return Explanation(f"arxiv:{query}", answers or [nobody])
        url = canonical_url(fields["url"])
    answers += _about_articles(url)
    answers.sort(key=lambda answer: list(Disposition).index(answer.verdict))
    return Explanation(url, answers or [_never_listed(url)])


def _paper_id(typed: str) -> str:
    """From 2401.01234v2, arXiv:hep-th/9901001, a DOI of arXiv's, or any address of the paper."""
    text = typed.strip().lower()
    with suppress(ValidationError):
        if paper := arxiv_id(naming.web_address(text)):
            return paper
    prefix = _ARXIV_ID_PREFIX.match(text)
    return arxiv_id_in_path(f"/abs/{text[prefix.end() if prefix else 0 :].partition(' [')[0]}")


def _source_fields(typed: str) -> dict[str, Any]:
    fields = naming.source_fields(typed)
    return fields | {"url": split_credentials(fields["url"])[0]}


def _spellings(url: str) -> set[str]:
    starts = ("http://", "https://", "http://www.", "https://www.")
    return {start + page_address(url) + end for start in starts for end in ("", "/")}


def _about_sources(fields: dict[str, Any]) -> list[Answer]:
    if fields["arxiv_query"]:
        wanted = Q(arxiv_query__iexact=fields["arxiv_query"])
    else:
        wanted = Q(url__in=_spellings(fields["url"]) | _spellings(canonical_url(fields["url"])))
    sources = health.worst_first(ScraperSetting.objects.filter(wanted))[:MOST_ENTRIES]
    return [
        Answer(
            Disposition.SOURCE, _how_it_is_doing(source), source.source, source.pk, _retry(source)
        )
        for source in sources
    ]


def _how_it_is_doing(source: ScraperSetting) -> str:
    state = health.state_of(source)
    last_run = _sentence_with(source.last_run_at, "It was last read at")
    return " ".join(filter(None, [f"{state.label}.", source.last_error, last_run, state.advice]))


def _retry(source: ScraperSetting) -> datetime | None:
    return source.retry_at if source.enabled and source.interval_minutes else None


def _about_articles(url: str) -> list[Answer]:
    entries = _entries_at(url)
    # An article outlives its source, and with it the source's entries.
    hashes = {e.url_hash for e in entries} or {UrlHash.from_url(u).value for u in _spellings(url)}
    found = Article.objects.filter(url_hash__in=hashes).select_related("origin").defer("content")
    articles = {article.url_hash: article for article in found}
    deleted = set(DeletedArticle.objects.filter(pk__in=hashes).values_list("pk", flat=True))
    failed = FailedTask.objects.filter(url_hash__in=hashes, stage__in=[Stage.FETCH, Stage.STORE])
    failures = {(task.url_hash, task.origin_id): task for task in failed.unresolved()}

    answers = []
    for entry in entries:
        source, article = entry.source, articles.get(entry.url_hash)
        failure = failures.get((entry.url_hash, source.origin_id))
        if article and article.origin_id == source.origin_id:
            answer = _kept(article, failure)
        elif entry.state == EntryState.FILTERED:
            answer = Answer(Disposition.FILTERED, entry.note)
        elif article:
            answer = _duplicate(article)
        else:
            answer = _DELETED if entry.url_hash in deleted else _not_yet_kept(entry, failure)
        answers.append(replace(answer, source=source.source, source_id=source.pk))
    told = {(entry.url_hash, entry.source.origin_id) for entry in entries}
    answers += [
        replace(_kept(article, None), source=article.origin.name)
        for article in articles.values()
        if (article.url_hash, article.origin_id) not in told
    ]
    return answers or [_DELETED] * bool(deleted)


def _entries_at(url: str) -> list[ListedEntry]:
    """Where entries share a link, its letter case and its fragment tell them apart."""
    listed = ListedEntry.objects.filter(link_key=link_key(url))
    urls = dict(listed.order_by("-id").values_list("pk", "url"))
    same_page = [
        pk for pk, other in urls.items() if page_address(other) == page_address(url)
    ] or list(urls)
    fragment = urlsplit(url).fragment
    same_place = [pk for pk in same_page if fragment and urls[pk].endswith(f"#{fragment}")]
    chosen = listed.filter(pk__in=(same_place or same_page)[:MOST_ENTRIES])
    return list(chosen.select_related("source").defer("job").order_by("id"))


def _kept(article: Article, failure: FailedTask | None) -> Answer:
    notes = article.metadata
    reason = (failure and failure.cause) or notes.get("text_note") or notes.get("pdf_error", "")
    is_paper = article.source == SourceType.ARXIV
    is_feed_text = notes.get("text_source") == TextSource.FEED
    sentences = [_sentence_with(article.scraped_at, "It was collected at")]
    if reason:
        sentences.append(f"Its {'PDF' if is_paper else 'page'} was not read: {reason}")
    elif is_feed_text:
        sentences.append("The source keeps the feed's own text.")
    is_barred = is_feed_text and reason == str(RobotsError())
    return Answer(
        Disposition.BARRED if is_barred else Disposition.STORED,
        " ".join(sentences).strip(),
        next_try_at=failure.next_try_at if failure else None,
        feed_text_stood_in=is_feed_text and bool(reason),
        article_id=article.pk,
        title=article.title,
    )


def _duplicate(article: Article) -> Answer:
    cause = f"It had already come from “{article.origin.name}”."
    return Answer(Disposition.DUPLICATE, cause, article_id=article.pk, title=article.title)


def _not_yet_kept(entry: ListedEntry, failure: FailedTask | None) -> Answer:
    cause = failure.cause if failure else entry.note
    if cause == str(RobotsError()):
        return Answer(Disposition.BARRED, cause)
    if entry.state == EntryState.FAILED:
        return Answer(Disposition.FAILED, f"{cause} It is not tried again unless an editor asks.")
    source = entry.source
    if not source.enabled:
        outlook = "Its source is switched off, so no run will fetch it."
    elif not source.interval_minutes:
        outlook = "Its source is collected only by hand, and the next such run will fetch it."
    elif failure and failure.next_try_at:
        return Answer(Disposition.FAILED, cause, next_try_at=failure.next_try_at)
    else:
        outlook = "The next run will fetch it."
    return Answer(
        Disposition.FAILED if failure else Disposition.WAITING, f"{cause} {outlook}".strip()
    )


def _never_listed(url: str) -> Answer:
    host = page_address(url).partition("/")[0].partition("?")[0]
    on_site = (
        Q(url__icontains=f"//{host}/") | Q(url__icontains=f".{host}/") | Q(url__iendswith=host)
    )
    neighbours = health.worst_first(ScraperSetting.objects.filter(on_site))[:MOST_NEIGHBOURS]
    states = [f"“{source}” ({health.state_of(source).label.lower()})" for source in neighbours]
    cause = "No source has had this address among its entries."
    if states:
        cause += f" Sources on the same site: {', '.join(states)}."
    return Answer(Disposition.NEVER_LISTED, cause)


def _sentence_with(moment: datetime | None, start: str) -> str:
    return f"{start} {timezone.localtime(moment):%Y-%m-%d %H:%M %Z}." if moment else ""
