"""Blogs followed through a sitemap, or an index of them, which need no selectors."""

import time
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from collection.extraction.addresses import posts_among
from collection.extraction.results import Entry, SitemapEntry
from collection.models import ScraperSetting
from collection.scrapers.blog import BlogScraper, NoLinksError
from collection.scrapers.context import ScraperContext
from collection.scrapers.sitemap_cursor import PartState, SitemapCursor, post_hash
from collection.scrapers.sitemap_files import SitemapFile, read_file, timestamp
from collection.scrapers.values import Listing
from collection.web.client import SITEMAP
from collection.web.errors import FetchError, UnusableError

FIRST_POSTS = 200
MAX_PARTS = 1_000
MAX_POSTS = 250_000
# A listing is handed over when it has taken this long or grown this large.
LISTING_SECONDS = 15
LISTING_POSTS = 5_000

UNDATED = (
    f"The sitemap has no dates to go by, so the {FIRST_POSTS} posts that were collected first "
    "may not be the newest."
)


class _Post(NamedTuple):
    entry: SitemapEntry
    timestamp: int
    part: PartState


class SitemapScraper(BlogScraper):
    listing_policy = SITEMAP

    def __init__(self, setting: ScraperSetting, context: ScraperContext, **options: Any) -> None:
        super().__init__(setting, context, **options)
        self._state = SitemapCursor.from_json(self.cursor.get("sitemap", {}))
        # Taken once, so that a post which moves to another part meanwhile is still known.
        self._seen = {post for part in self._state.parts.values() for post in part.posts}
        self._posts: list[_Post] = []  # for the listing that is being made

    def discover(self, page_url: str = "") -> Listing:
        state, deadline = self._state, time.monotonic() + LISTING_SECONDS
        if not state.queue:
            self._begin_pass(takes_older=False)
        while state.queue and len(self._posts) < LISTING_POSTS and time.monotonic() < deadline:
            self._visit(*state.queue.pop(0))
        posts, self._posts = sorted(self._posts, key=lambda post: -post.timestamp), []
        if state.is_first:
            state.newest = self._newest(posts)
        is_older, gap = state.takes_older, " ".join(state.faults[:3])
        if not state.queue:
            self._end_pass()
        return Listing(
            jobs=tuple(
                self.job_for(Entry(entry.url, entry.title, published_at=entry.published_at))
                for entry, _, _ in posts
            ),
            cursor={"sitemap": state.as_json()},
            warning=UNDATED if state.is_undated and state.has_older else "",
            gap=gap,
            stands_alone=True,  # only what is new is listed
            has_more=bool(state.queue),
            has_older=state.has_older,
            is_older=is_older,
        )

    def _begin_pass(self, *, takes_older: bool) -> None:
        state = self._state
        state.queue, state.met = [(self.setting.url, 0)], [self.setting.url]
        state.takes_older, state.has_skipped, state.faults = takes_older, False, []

    def _end_pass(self) -> None:
        state = self._state
        if not state.faults:  # or an index that was not read would take its parts with it
            state.parts = {url: state.parts[url] for url in state.met if url in state.parts}
        has_held_back = state.has_skipped or any(part.has_older for part in state.parts.values())
        state.has_older = has_held_back or (state.has_older and bool(state.faults))
        state.is_first &= bool(state.faults and not state.newest)  # nothing has come yet
        state.met = []
        if state.has_older and self.setting.wants_older and not state.takes_older:
            self._begin_pass(takes_older=True)

    def _visit(self, url: str, modified: int) -> None:
        state = self._state
        part = state.parts.get(url)
        if state.takes_older:
            is_due = part is None or part.has_older
        elif part is None:
            is_due = not modified or modified >= self._oldest_wanted()
            state.has_skipped |= not is_due
        else:
            is_due = part.may_have_changed(modified)
        try:
            if is_due:
                self._read(url, modified)
        except FetchError as error:
            if url == self.setting.url:
                raise
            state.faults.append(f"The sitemap's part {urlsplit(url).path} was not read. {error}")

    def _read(self, url: str, modified: int) -> None:
        state = self._state
        if url not in state.parts and len(self._seen) >= MAX_POSTS:
            raise UnusableError(
                f"More than {MAX_POSTS:,} posts are listed. Narrow the path prefix."
            )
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
        if file.pages:
            self._take_posts(file, part, modified, is_new_part=url not in state.parts)
            state.parts[url] = part
        if file.fault:
            state.faults.append(f"{urlsplit(url).path} was read only in part. {file.fault}")
        else:
            part.modified, part.read_at = modified, time.time()
            part.conditions = download.conditions()

    def _enqueue(self, parts: list[SitemapEntry]) -> None:
        state, met = self._state, set(self._state.met)
        new = list({part.url: timestamp(part) for part in parts if part.url not in met}.items())
        if len(new) > (room := MAX_PARTS - len(met)):
            state.faults.append(f"Only the newest {MAX_PARTS:,} parts of the sitemap are read.")
        state.queue += new[:room]
        state.met += [url for url, _ in new[:room]]

    def _take_posts(
        self, file: SitemapFile, part: PartState, modified: int, *, is_new_part: bool
    ) -> None:
        state = self._state
        entries = {entry.url: entry for entry in file.pages}
        hashed = {
            post_hash(url): entries[url] for url in posts_among(entries, self.setting.path_prefix)
        }
        wanted = [
            _Post(entry, timestamp(entry) or modified, part)
            for key, entry in hashed.items()
            if state.takes_older or key not in self._seen
        ]
        # A file that has suddenly lost most of its posts will probably get them back.
        earlier = part.posts if file.fault or len(hashed) < len(part.posts) / 2 else []
        part.remember(dict.fromkeys([*hashed, *earlier]))
        self._seen.update(hashed)
        if state.takes_older:
            part.has_older = False
        elif is_new_part and not state.is_first:  # perhaps an old part, touched for the first time
            oldest = self._oldest_wanted()
            part.has_older = any(0 < post.timestamp < oldest for post in wanted)
            wanted = [post for post in wanted if not 0 < post.timestamp < oldest]
        self._posts += wanted
        if state.is_first:
            self._keep_only_the_newest()

    def _keep_only_the_newest(self) -> None:
        state = self._state
        self._posts.sort(key=lambda post: -post.timestamp)
        # Those that earlier listings have handed over keep their places, unless these are newer.
        places = sorted(
            [
                *((-at, False) for at in state.newest),
                *((-post.timestamp, True) for post in self._posts),
            ]
        )
        kept = sum(is_here for _, is_here in places[:FIRST_POSTS])
        for post in self._posts[kept:]:
            post.part.has_older = True
        if len(places) > FIRST_POSTS:
            state.is_undated = (
                places[FIRST_POSTS][0] - places[0][0] < 60 or places[FIRST_POSTS - 1][0] == 0
            )
        del self._posts[kept:]

    def _newest(self, posts: list[_Post]) -> list[int]:
        timestamps = [*self._state.newest, *(post.timestamp for post in posts)]
        return sorted(timestamps, reverse=True)[:FIRST_POSTS]

    def _oldest_wanted(self) -> int:
        """The date before which a post is left out as older, or 0 if none is."""
        newest = self._newest(self._posts) if self._state.is_first else self._state.newest
        return newest[-1] if len(newest) == FIRST_POSTS else 0
