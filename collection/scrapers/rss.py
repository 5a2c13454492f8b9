"""Feeds: RSS, Atom and JSON Feed."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.utils import timezone

from collection.extraction import preparing, readers
from collection.extraction.feeds.digest import feed_digest
from collection.extraction.results import Entry, ParsedFeed
from collection.extraction.selectors import PAGE_KEYS
from collection.models import Reason, ScraperSetting
from collection.scrapers.base import Scraper
from collection.scrapers.context import ScraperContext
from collection.scrapers.private_links import is_the_source, public_link, without_query
from collection.scrapers.values import Listing, ScrapeJob
from collection.web.client import FEED
from collection.web.download import Download
from processing.text.digests import digest
from processing.text.links import arxiv_id, canonical_url
from processing.text.preparation import Prepared

ABSTRACT_WORDS = 25  # with this much in the feed, a paper's page on arXiv has nothing to add


class RssScraper(Scraper):
    setting_names = (*PAGE_KEYS, "fetch_full_text", "use_browser")
    has_guids = True

    def __init__(self, setting: ScraperSetting, context: ScraperContext, **options: Any) -> None:
        super().__init__(setting, context, **options)
        self._served_from = ""  # where the last request for the feed ended
        self._prepared: dict[str, Prepared] = {}  # by text

    def discover(self, page_url: str = "") -> Listing:
        if page_url:
            download = self.web.get(page_url, FEED, self.setting.secrets)
            return self._listing(self._read(download))

        today = timezone.now().date().isoformat()
        # Once a day the feed is asked for outright, in case its ETag or date never changes.
        is_trusted = self.cursor.get("read") == today and not self.cursor.get("cut_off")
        conditions = self.cursor["conditions"] if is_trusted else {}
        download = self.web.get(self.setting.url, FEED, self.setting.secrets, conditions)
        last = self.cursor
        if download.status != HTTPStatus.NOT_MODIFIED or not conditions:
            body = feed_digest(download.body.getvalue())
            asked = {"read": today, "conditions": download.conditions(), "body": body}
            self.cursor = last | asked
        if self.cursor["body"] != last.get("body"):
            feed = self._read(download)
            entries = sum(digest(e.guid, e.url, e.title, e.text) for e in feed.entries)
            self.cursor |= {"cut_off": feed.is_cut_off, "entries": entries}
            if entries != last.get("entries"):
                listing = replace(self._listing(feed), moved_to=download.moved_to)
                return replace(listing, stands_alone=True) if last.get("entries") == 0 else listing
            if (feed.warning, feed.is_cut_off) != (self.setting.listing_warning, last["cut_off"]):
                listing = self._listing(replace(feed, entries=(), next_page=""))
                return replace(listing, moved_to=download.moved_to)
        return Listing((), self.cursor, warning=None, moved_to=download.moved_to)

    def _read(self, download: Download) -> ParsedFeed:
        self._served_from = download.url
        stores_every_text = not self.setting.fetch_full_text and not self.setting.listed_at
        if not stores_every_text:
            return self.parsers.read(readers.feed, download)
        feed, prepared = self.parsers.read(preparing.feed, download)
        self._prepared = {
            e.text or e.summary: ready for e, ready in zip(feed.entries, prepared, strict=True)
        }
        return feed

    def _listing(self, feed: ParsedFeed) -> Listing:
        # arXiv's feeds hold one day's papers, so only a day without a poll loses any.
        read_at = self.setting.last_success_at
        is_recent = bool(read_at and timezone.now() - read_at < timedelta(hours=25))
        return Listing(
            jobs=tuple(job for entry in feed.entries for job in self._jobs_for(entry, feed)),
            cursor=self.cursor,
            warning=feed.warning,
            gap=feed.warning if feed.is_cut_off else "",
            title=feed.title,
            next_page=feed.next_page,
            stands_alone=is_recent and all(entry.announcement for entry in feed.entries),
        )

    def _jobs_for(self, entry: Entry, feed: ParsedFeed) -> Iterator[ScrapeJob]:
        """A link post is two articles: the blogger's comment, and what it comments on."""
        if not entry.is_link_post:
            yield self._job_for(entry, feed)
            return
        cited = entry.original_url or entry.url
        comment = replace(entry, url=entry.permalink, original_url="", is_media=False)
        links_to = public_link(canonical_url(cited), self.setting.url)
        # Without full text, what was once stored under the link is this very comment.
        former_link = "" if self.setting.fetch_full_text else links_to
        yield self._job_for(comment, feed, links_to=links_to, former_link=former_link).without_page(
            Reason.COMPLETE
        )
        if self.setting.fetch_full_text and not entry.is_media:
            yield self.job_for(
                Entry(cited, ""), cited_in=f"{entry.title} | {entry.summary or entry.text}"
            )

    def _job_for(self, entry: Entry, feed: ParsedFeed, **more: Any) -> ScrapeJob:
        if entry.original_url:
            more["listed_link"] = canonical_url(entry.url)
            entry = replace(entry, url=entry.original_url)
        if paper := entry.announcement:
            more |= {
                "arxiv_id": paper.arxiv_id,
                "categories": list(paper.categories),
                "doi": paper.doi,
                "journal_ref": paper.journal_ref,
                "pdf_url": entry.url.replace("/abs/", "/pdf/"),
            }
        url = entry.url or feed.site_url or self.setting.url
        is_the_feed = any(is_the_source(url, own) for own in {self.setting.url, self._served_from})
        no_page = Reason.NO_LINK if is_the_feed or not entry.url else _why_no_page(entry)
        if is_the_feed or not entry.url:
            entry = replace(entry, url=without_query(url) if is_the_feed else url)
        prepared = self._prepared.pop(entry.text or entry.summary, None)
        return self.job_for(entry, prepared, no_page=no_page and no_page.value, **more)


def _why_no_page(entry: Entry) -> Reason | None:
    if entry.is_media:
        return Reason.MEDIA
    if arxiv_id(entry.url) and len(entry.text.split()) >= ABSTRACT_WORDS:
        return Reason.COMPLETE
    return None
