"""Decides how far to follow a listing's pages, and knows what is left and what is lost.

All that it knows is saved in the source's cursor together with the entries, so paging goes on
over as many runs as it takes.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from enum import StrEnum
from http import HTTPStatus
from typing import Any

from django.utils import timezone

from collection.models import ListedEntry
from collection.scrapers.base import Scraper
from collection.scrapers.values import Listing
from collection.web.errors import FetchError, StatusError
from processing.text.digests import digest

PAGES_PER_RUN = 10  # and in a first collection
LAST_PAGE = 2000  # some listings never end


class Goal(StrEnum):
    FIRST = "first"  # a first collection, which stops at its limit
    CATCH_UP = "catch_up"  # on until known entries are met
    OLDER = "older"  # on to the end, as an editor asked


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A page that is still to be read, and why."""

    url: str  # empty for the first page
    number: int
    goal: str
    known_up_to: int = 0  # entries with a higher id came after this walk began
    has_met_known: bool = False
    fault: str = ""  # why the last try failed


class Pager:
    def __init__(self, scraper: Scraper, last_entry: int) -> None:
        self._scraper, source = scraper, scraper.setting
        self._state: dict[str, Any] = dict(source.cursor.get("paging", {}))
        is_elsewhere = self._state.get("source") not in (None, digest(source.url))
        if is_elsewhere:
            self._state = {}
        self._left = [Bookmark(**page) for page in self._state.get("left", [])]
        if source.wants_older and (older := self._state.pop("older", "")):
            self._left.append(Bookmark(older, PAGES_PER_RUN + 1, Goal.OLDER))
        # Mended selectors may lead to what was lost.
        last_entry = (
            self._state.get("lost_after", last_entry) if scraper.settings_changed else last_entry
        )
        goal = Goal.FIRST if is_elsewhere or not source.listed_at else Goal.CATCH_UP
        self._head = Bookmark("", 1, goal, last_entry)
        self._current = self._head
        self._tried: set[str] = {source.url}
        self._met: set[str] = set()  # the hashes of the entries on the pages read
        self._is_own_walk = True  # the current page was reached from this run's first page
        self._oldest: datetime | None = None
        self.has_rolled_over = False

    @property
    def page_url(self) -> str:
        return self._current.url

    @property
    def is_behind(self) -> bool:
        """Whether there are pages left that another run could read at once."""
        return any(not page.fault for page in self._left)

    @property
    def reads_the_newest(self) -> bool:
        return self._is_own_walk

    @property
    def has_older(self) -> bool:
        return "older" in self._state

    @property
    def gap(self) -> str:
        gaps = [
            self._state.get("missing", ""),
            _lost(*self._state["lost"]) if "lost" in self._state else "",
        ]
        for page in self._left:
            if page.fault:
                gaps.append(f"Page {page.number} of the listing was not read. {page.fault}")
            elif page.goal == Goal.CATCH_UP:
                gaps.append(f"The listing is not read yet from page {page.number} on.")
        return " ".join(filter(None, gaps))

    def as_cursor(self) -> dict[str, Any]:
        left = [asdict(page) for page in self._left]
        return self._state | {"source": digest(self._scraper.setting.url), "left": left}

    def turn(self) -> bool:
        """Goes to the next page that this run should read, if there is one."""
        untried = [page for page in self._left if page.url not in self._tried]
        if not untried or len(self._tried) >= PAGES_PER_RUN:
            return False
        self._is_own_walk &= untried[0].known_up_to == self._head.known_up_to
        self._current = untried[0]
        self._tried.add(self._current.url)
        return True

    def note_page(self, listing: Listing, entries: Sequence[ListedEntry]) -> None:
        """Call it before the page's entries are saved, while the new ones have no id."""
        page = self._take_current()
        if page is self._head and listing.warning is not None:
            self._state["missing"] = listing.gap
        if page is self._head and not entries:
            return
        # Pinned posts come on every page, and "load more" keeps all that it showed before.
        entries = [entry for entry in entries if entry.url_hash not in self._met]
        self._met.update(entry.url_hash for entry in entries)
        known = [entry for entry in entries if entry.pk and entry.pk <= page.known_up_to]
        page = replace(page, has_met_known=page.has_met_known or bool(known))
        dates = [date for job in listing.jobs if (date := job.published_at)]
        self._oldest = min(dates, default=self._oldest)
        # With nothing further on it, the site has ignored the page's number.
        next_page = listing.next_page if entries and page.number < LAST_PAGE else ""

        is_caught_up = bool(known) and (
            len(known) == len(entries) or not self._scraper.pins_entries
        )
        if page.goal == Goal.CATCH_UP and is_caught_up:
            self._catch_up(page, next_page)
        elif next_page:
            self._go_on(page, next_page)
        elif page.goal == Goal.CATCH_UP and not listing.stands_alone:
            self._end_early(page, has_lost_its_way=bool(listing.proposed_selectors))
        if page.number == 1 and dates:
            self._state["newest"] = min(max(dates), timezone.now()).isoformat()

    def note_failure(self, error: FetchError) -> bool:
        """A later page failed. Returns whether that is a fault, and not just the listing's end."""
        page = self._take_current()
        status = error.download.status if isinstance(error, StatusError) else None
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) and (
            page.goal != Goal.CATCH_UP or page.has_met_known
        ):
            return False
        self._left.append(replace(page, fault=str(error)))
        return True

    def _take_current(self) -> Bookmark:
        self._left = [page for page in self._left if page is not self._current]
        return self._current

    def _go_on(self, page: Bookmark, url: str) -> None:
        if page.goal == Goal.FIRST and page.number >= PAGES_PER_RUN:
            self._state["older"] = url
        elif url not in self._tried and all(left.url != url for left in self._left):
            self._left.insert(0, replace(page, url=url, number=page.number + 1, fault=""))

    def _catch_up(self, page: Bookmark, next_page: str) -> None:
        self._forget_loss_before(page)
        if next_page and self._scraper.settings_changed and self._scraper.judges_by_text:
            self._go_on(replace(page, goal=Goal.FIRST), next_page)  # to judge dropped posts again

    def _end_early(self, page: Bookmark, *, has_lost_its_way: bool) -> None:
        """The listing ends with new entries. If it had no known one at all, it has rolled over."""
        newest = self._state.get("newest")
        reaches_back = newest and self._oldest and self._oldest < datetime.fromisoformat(newest)
        if page.has_met_known or reaches_back:
            if has_lost_its_way:
                self._state.setdefault("lost_after", page.known_up_to)
            elif page.number > 1:
                self._forget_loss_before(page)
            return
        self.has_rolled_over = True
        now, listed_at = timezone.now(), self._scraper.setting.last_success_at
        since = self._state.get("lost", [newest or (listed_at or now).isoformat()])[0]
        self._state["lost"] = [since, min(self._oldest or now, now).isoformat()]
        self._state.setdefault("lost_after", page.known_up_to)

    def _forget_loss_before(self, page: Bookmark) -> None:
        if page.known_up_to == self._state.get("lost_after"):
            self._state.pop("lost_after")
            self._state.pop("lost", None)


def without_gaps(cursor: dict[str, Any]) -> dict[str, Any]:
    """The cursor once an editor has accepted that what cannot be read is lost."""
    paging = cursor.get("paging", {})
    kept = {key: value for key, value in paging.items() if key not in ("lost", "missing")}
    left = [page for page in paging.get("left", []) if not page["fault"]]
    return cursor | {"paging": kept | {"left": left}}


def _lost(since: str, until: str) -> str:
    first, last = (timezone.localtime(datetime.fromisoformat(end)) for end in (since, until))
    return (
        f"Entries between {first:%Y-%m-%d %H:%M} and {last:%Y-%m-%d %H:%M %Z} may be missing: "
        "the listing had nothing in common with the one before."
    )
