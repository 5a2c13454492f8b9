"""Recognises an article that is stored under another address, and notes its other addresses.

An address alone is never believed: a site may send every link to one page, or call one page
canonical for all. The title or the text must agree too.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from collection.models import ListedEntry
from collection.pipeline.identity import link_key
from collection.pipeline.source_run import Fetched, Item
from collection.scrapers.values import ScrapedArticle, ScrapeJob
from processing.ingest.dedup import DedupService
from processing.models import Alias, Article, TextSource
from processing.models.url_hash import UrlHash
from processing.text.links import page_address
from processing.text.words import fold

SAME_TEXT_SHARE = 0.9


def recognise_listed(items: Sequence[Item]) -> set[str]:
    """Notes on each entry whose link is an alias which article it is. Returns those hashes."""
    plain = [item for item in items if not item.entry.entry_key]
    found = Alias.objects.resolve([item.job.url for item in plain])
    if not found:
        return set()
    titles = dict(
        Article.objects.filter(url_hash__among=found.values()).values_list("url_hash", "title")
    )
    known = titles.keys() | DedupService().deleted(found.values() - titles.keys())
    for item in plain:
        url_hash = found.get(item.job.url, "")
        if url_hash in known and _same_title(item.job.title, titles.get(url_hash, item.job.title)):
            item.entry.duplicate_of = url_hash
    return {item.entry.duplicate_of for item in plain} - {""}


def in_waves(fetched: Sequence[Fetched]) -> Iterator[list[Fetched]]:
    """Groups in which no two pages share an address, so that each can find the earlier stored."""
    while fetched:
        wave, later, taken = list[Fetched](), list[Fetched](), set[str]()
        for item, article in fetched:
            addresses = {page_address(url) for url in (article.url, *article.other_urls)}
            (wave if taken.isdisjoint(addresses) else later).append((item, article))
            taken |= addresses
        yield wave
        fetched = later


def recognise_fetched(pages: Sequence[tuple[ListedEntry, ScrapeJob, ScrapedArticle]]) -> None:
    """Notes on each entry whose page turns out to be a stored article which one that is."""
    pages = [page for page in pages if page[2].page and not page[0].entry_key]
    others = {url for _, _, article in pages for url in _other_urls(article)}
    first_addresses = listed_at(others)
    by_alias = Alias.objects.resolve([*others, *(article.url for _, _, article in pages)])
    hashes = {*first_addresses.values(), *by_alias.values()}
    stored = DedupService().find_all(hashes) if hashes else {}
    shared = []
    for entry, job, article in pages:
        is_its_own = _belongs_to(job, article)
        for url in (*_other_urls(article), article.url):
            for url_hash in {first_addresses.get(url), by_alias.get(url)} - {entry.url_hash}:
                if not (other := stored.get(url_hash or "")):
                    continue
                # A page that may be a blocked one counts only as another source's own address.
                is_vouched_for = url_hash == first_addresses.get(url) and not _lists(entry, other)
                if (is_its_own or is_vouched_for) and _same_text(article, other):
                    entry.duplicate_of = other.url_hash
                elif url_hash == by_alias.get(url):
                    shared.append(url)
    if shared:
        Alias.objects.mark_shared(shared)


def note_aliases(articles: Sequence[tuple[ListedEntry, ScrapeJob, ScrapedArticle]]) -> None:
    found: dict[str, str] = {}
    for entry, job, article in articles:
        urls = [*_other_urls(article), job.listed_link, article.url if entry.duplicate_of else ""]
        if not entry.entry_key:
            found |= dict.fromkeys(filter(None, urls), entry.article_hash)
    if found:
        Alias.objects.add(found)


def listed_at(urls: Collection[str]) -> dict[str, str]:
    """For each address, the hash that an article first listed there has."""
    if not urls:
        return {}
    entries = ListedEntry.objects.filter(link_key__in=[link_key(url) for url in urls], entry_key="")
    listed = {
        page_address(e.url): e.article_hash for e in entries.only("url", "url_hash", "duplicate_of")
    }
    return {url: listed.get(page_address(url)) or UrlHash.from_url(url).value for url in urls}


def _other_urls(article: ScrapedArticle) -> list[str]:
    own = page_address(article.url)
    # A bare host is a home page, which stands for no article.
    return [url for url in article.other_urls if (a := page_address(url)) != own and "/" in a]


def _lists(entry: ListedEntry, article: Article) -> bool:
    return ListedEntry.objects.filter(source=entry.source_id, url_hash=article.url_hash).exists()


def _belongs_to(job: ScrapeJob, article: ScrapedArticle) -> bool:
    page = article.page
    return bool(page and (page.matches_entry or _same_title(job.title or page.title, page.title)))


def _same_text(article: ScrapedArticle, stored: Article) -> bool:
    if article.content == stored.content:
        return True
    titles = (article.title, article.page.title if article.page else "")
    if not any(_same_title(title, stored.title) for title in titles):
        return False
    if TextSource.FEED in (stored.metadata.get("text_source"), article.extra["text_source"]):
        return True
    ours, theirs = set(article.content.splitlines()), set(stored.content.splitlines())
    common, *wholes = (sum(map(len, lines)) for lines in (ours & theirs, ours, theirs))
    return common >= SAME_TEXT_SHARE * min(wholes)


def _same_title(one: str, other: str) -> bool:
    """Either may have its site's name after it."""
    shorter, longer = sorted((fold(one).strip(), fold(other).strip()), key=len)
    rest = longer.removeprefix(shorter)
    return bool(shorter) and (not rest or bool(rest != longer and re.match(r" [-|—·] ", rest)))
