"""Blogs followed through a sitemap, or an index of them, which need no selectors."""

import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.utils import timezone

from collection.extraction.addresses import posts_among
from collection.extraction.results import Entry, SitemapEntry
from collection.models import ScraperSetting
from collection.scrapers.blog import BlogScraper, NoLinksError
from collection.scrapers.context import ScraperContext
from collection.scrapers.sitemap_cursor import PartState, SitemapCursor, post_hash
from collection.scrapers.sitemap_files import SitemapFile, read_file, timestamp
from collection.scrapers.sitemap_selection import FIRST_POSTS, Post, Selection
from collection.scrapers.values import Listing, ScrapeJob
from collection.web.client import SITEMAP
from collection.web.errors import FetchError, UnusableError

MAX_PARTS = 1_000
MAX_POSTS = 250_000
NEWS_WINDOW = timedelta(days=2)  # a news sitemap drops a post after this long
# A listing is handed over when it has taken this long or grown this large.
LISTING_SECONDS = 15
LISTING_POSTS = 5_000

UNDATED = (
    f"The sitemap has no dates to go by, so the {FIRST_POSTS} posts that were collected first "
    "may not be the newest."
)


class SitemapScraper(BlogScraper):
    """A pass visits the sitemap and then its parts, and lists the posts that it has not seen."""

    def __init__(self, setting: ScraperSetting, context: ScraperContext, **options: Any) -> None:
        super().__init__(setting, context, **options)
        self._state = SitemapCursor.from_json(self.cursor.get("sitemap", {}))
        # Taken once, so that a post which moves to another part meanwhile is still known.
        self._seen = {post for part in self._state.parts.values() for post in part.posts}
        self._has_rolled_over = False

    def discover(self, page_url: str = "") -> Listing:
        state, deadline = self._state, time.monotonic() + LISTING_SECONDS
        selection = Selection(state)
        if not state.queue:
            state.begin_pass(self.setting.url, takes_older=False)
        while state.queue and len(selection.posts) < LISTING_POSTS and time.monotonic() < deadline:
            self._visit(*state.queue.pop(0), selection)
        is_older, gap = state.takes_older, " ".join(state.faults)
        if not state.queue:
            self._end_pass()
        return Listing(
            jobs=tuple(self._job_for_post(post.entry) for post in selection.posts),
            cursor={"sitemap": state.as_json()},
            warning=UNDATED if state.is_undated and state.has_older else "",
            gap=gap,
            stands_alone=not self._has_rolled_over,
            has_more=bool(state.queue),
            has_older=state.has_older,
            is_older=is_older,
        )

    def _job_for_post(self, post: SitemapEntry) -> ScrapeJob:
        # A lastmod is no date of publication. The page will state that.
        return self.job_for(Entry(post.url, post.title, published_at=post.published_at))

    def _end_pass(self) -> None:
        state = self._state
        state.end_pass()
        if state.lists_only_other_pages:
            prefix = self.setting.path_prefix or "/"
            raise NoLinksError(f"The sitemap lists no posts under “{prefix}”.")
        if state.has_older and self.setting.wants_older and not state.takes_older:
            state.begin_pass(self.setting.url, takes_older=True)

    def _visit(self, url: str, modified: int, selection: Selection) -> None:
        state = self._state
        part = state.parts.get(url)
        if part is None:
            is_due = state.takes_older or not 0 < modified < selection.cutoff
            state.has_skipped |= not is_due
        else:
            is_due = part.has_older if state.takes_older else part.may_have_changed(modified)
        try:
            if is_due or (part and part.is_index):
                self._read(url, modified, selection)
        except FetchError as error:
            if url == self.setting.url:
                raise
            state.note_fault(f"The sitemap's part {urlsplit(url).path} was not read. {error}")

    def _read(self, url: str, modified: int, selection: Selection) -> None:
        state = self._state
        if url not in state.parts and len(self._seen) >= MAX_POSTS:
            raise UnusableError(f"More than {MAX_POSTS:,} posts are listed. Narrow the prefix.")
        part = state.parts.get(url, PartState())
        conditions = {} if state.takes_older else part.trusted_conditions()
        download = self.web.get(url, SITEMAP, self.setting.secrets, conditions)
        if download.status == HTTPStatus.NOT_MODIFIED and conditions:
            part.modified = modified
            return
        try:
            file = read_file(download)
        except UnusableError as error:
            if url == self.setting.url:
                raise NoLinksError(f"{error} A blog's page needs a links selector.") from None
            raise
        self._enqueue(file.parts)
        self._select(self._unseen_posts(file, part, modified), selection, url in state.parts)
        state.parts[url], part.is_index = part, bool(file.parts)
        if file.fault:
            state.note_fault(f"{urlsplit(url).path} was read only in part. {file.fault}")
            part.read_at = 0
        else:
            part.modified, part.read_at = modified, time.time()
            part.conditions = download.conditions()

    def _enqueue(self, parts: list[SitemapEntry]) -> None:
        state, met = self._state, set(self._state.met)
        new = list({part.url: timestamp(part) for part in parts if part.url not in met}.items())
        if len(new) > (places := MAX_PARTS - len(met)):
            state.note_fault(f"Only the newest {MAX_PARTS:,} parts of the sitemap are read.")
        state.queue += new[:places]
        state.met += [url for url, _ in new[:places]]

    def _unseen_posts(self, file: SitemapFile, part: PartState, modified: int) -> list[Post]:
        """All of them when older posts are wanted, since those were seen but not listed."""
        pages = {entry.url: entry for entry in file.pages}
        posts = {post_hash(url): pages[url] for url in posts_among(pages, self.setting.path_prefix)}
        if part.hashes and posts and self._seen.isdisjoint(posts):
            polled_at = self.setting.last_success_at
            self._has_rolled_over |= bool(polled_at and timezone.now() - polled_at > NEWS_WINDOW)
        takes_all = self._state.takes_older
        unseen = [entry for key, entry in posts.items() if takes_all or key not in self._seen]
        self._seen.update(posts)
        part.remember(posts, pages=len(pages), is_whole=not file.fault)
        part.has_older &= not takes_all or bool(file.fault)
        return [Post(entry, timestamp(entry) or modified, part) for entry in unseen]

    def _select(self, posts: list[Post], selection: Selection, was_read_before: bool) -> None:
        if self._state.is_first:
            selection.add_if_newest(posts)
        elif was_read_before or self._state.takes_older:
            selection.add(posts)
        else:
            selection.add_since_cutoff(posts)
