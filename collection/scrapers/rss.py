"""Feeds: RSS, Atom and JSON Feed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

from django.utils import timezone

from collection.extraction import readers
from collection.extraction.feeds.digest import feed_digest
from collection.extraction.results import Entry, Feed
from collection.scrapers.base import Scraper
from collection.scrapers.values import NO_LINK, Listing, ScrapeJob
from collection.web.client import FEED
from processing.text.digests import digest
from processing.text.links import arxiv_id

ABSTRACT_WORDS = 25  # with this much in the feed, a paper's page on arXiv has nothing to add


class RssScraper(Scraper):
    def discover(self) -> Listing:
        today = timezone.now().date().isoformat()
        # Once a day the feed is asked for outright, in case its validators are stuck.
        is_trusted = self.cursor.get("read") == today and not self.cursor.get("cut_off")
        conditions = self.cursor["conditions"] if is_trusted else {}
        download = self.web.get(self.setting.url, FEED, self.setting.secrets, conditions)
        if download.status == HTTPStatus.NOT_MODIFIED and conditions:
            return Listing((), self.cursor, warning=None, moved_to=download.moved_to)

        with download.body.load() as body:
            body_digest = feed_digest(body)
        cursor: dict[str, Any] = self.cursor | {
            "read": today,
            "conditions": _conditions(download.headers),
            "body": body_digest,
        }
        if body_digest == self.cursor.get("body"):
            return Listing((), cursor, warning=None, moved_to=download.moved_to)

        feed = self.parsers.read(readers.feed, download)
        cursor["cut_off"] = feed.is_cut_off
        cursor["entries"] = sum(digest(e.guid, e.url, e.title, e.text) for e in feed.entries)
        entries = () if cursor["entries"] == self.cursor.get("entries") else feed.entries
        return Listing(
            jobs=tuple(self._job_for(entry, feed) for entry in entries),
            cursor=cursor,
            warning=feed.warning,
            moved_to=download.moved_to,
            title=feed.title,
        )

    def _job_for(self, entry: Entry, feed: Feed) -> ScrapeJob:
        if not entry.url:
            home = feed.site_url or self.setting.url
            return self.job_for(replace(entry, url=home), no_page=NO_LINK)
        if entry.is_media:
            return self.job_for(entry, no_page="The link leads to audio, video or an image.")
        if arxiv_id(entry.url) and len(entry.text.split()) >= ABSTRACT_WORDS:
            return self.job_for(entry, no_page="The link leads to a paper that the feed describes.")
        return self.job_for(entry)


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that will ask whether the feed has changed since this response."""
    etag, modified = headers.get("ETag", ""), headers.get("Last-Modified", "")
    with suppress(ValueError, OverflowError):
        if parsedate_to_datetime(modified).timestamp() > timezone.now().timestamp() + 60:
            modified = ""  # a date in the future would be answered with 304 until then
    conditions = {"If-None-Match": etag.strip(), "If-Modified-Since": modified.strip()}
    return {name: value for name, value in conditions.items() if value and value.isprintable()}
