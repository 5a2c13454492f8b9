"""Decides how far to follow a listing's pages.

Its state is saved together with the entries, so paging goes on over as many runs as it takes.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus

from django.utils import timezone

from collection.models import ListedEntry
from collection.pipeline.paging_state import Goal, PagingState, UnreadPage
from collection.scrapers.base import Scraper
from collection.scrapers.values import Listing
from collection.web.errors import FetchError, StatusError
from processing.text.digests import digest

PAGES_PER_RUN = 10  # and in a first collection
LAST_PAGE = 2000  # some listings never end


class Pager:
    def __init__(self, scraper: Scraper, last_entry: int) -> None:
        self._scraper, source = scraper, scraper.setting
        self.state = PagingState.of(source.cursor)
        if has_new_address := self.state.source not in (None, digest(source.url)):
            self.state = PagingState()
        if source.wants_older and self.state.older:
            self.state.left.append(UnreadPage(self.state.older, PAGES_PER_RUN + 1, Goal.OLDER))
            self.state.older = ""
        if scraper.settings_changed and self.state.lost_after is not None:
            last_entry = self.state.lost_after  # mended selectors may lead to what was lost
        goal = Goal.FIRST if has_new_address or not source.listed_at else Goal.CATCH_UP
        self._first = self._current = UnreadPage("", 1, goal, last_entry)
        self._tried = {source.url}
        self._met: set[str] = set()  # the hashes of the entries on the pages read
        self._dates: list[datetime] = []
        self.reads_the_newest = True  # the current page was reached from this run's first
        self.has_rolled_over = False

    @property
    def page_url(self) -> str:
        return self._current.url

    @property
    def is_behind(self) -> bool:
        """Whether there are pages left that another run could read at once."""
        return any(not page.fault for page in self.state.left)

    def turn(self) -> bool:
        """Goes to the next page that this run should read, if there is one."""
        untried = [page for page in self.state.left if page.url not in self._tried]
        if not untried or len(self._tried) >= PAGES_PER_RUN:
            return False
        self._current = untried[0]
        self._tried.add(self._current.url)
        self.reads_the_newest &= self._current.known_up_to == self._first.known_up_to
        return True

    def note_page(self, listing: Listing, entries: Sequence[ListedEntry]) -> None:
        """Call it before the page's entries are saved, while the new ones have no id."""
        page = self._take_current()
        if page is self._first and listing.warning is not None:
            self.state.missing = listing.gap
        if page is self._first and not entries:
            return
        # Pinned posts come on every page, and "load more" keeps all that it showed before.
        entries = [entry for entry in entries if entry.url_hash not in self._met]
        self._met.update(entry.url_hash for entry in entries)
        known = sum(bool(entry.pk and entry.pk <= page.known_up_to) for entry in entries)
        has_new = known < len(entries)
        page = replace(page, has_met_known=page.has_met_known or bool(known))
        self._dates += filter(None, (job.published_at for job in listing.jobs))
        # With nothing further on it, the site has ignored the page's number.
        next_page = listing.next_page if entries and page.number < LAST_PAGE else ""

        is_caught_up = known and not (has_new and self._scraper.pins_entries)
        if page.goal == Goal.CATCH_UP and is_caught_up:
            self._forget_loss_before(page)
            if self._scraper.settings_changed and self._scraper.judges_by_text:
                self._go_on(replace(page, goal=Goal.REJUDGE), next_page, has_new=False)
        elif next_page:
            self._go_on(page, next_page, has_new=has_new)
        elif page.goal == Goal.CATCH_UP and not listing.stands_alone:
            self._end_early(page, has_lost_its_way=bool(listing.proposed_selectors))
        if page.number == 1 and self._dates:
            self.state.newest = min(max(self._dates), timezone.now()).isoformat()

    def note_failure(self, error: FetchError) -> bool:
        """A later page failed. Returns whether that is a fault, and not just the listing's end."""
        page = self._take_current()
        status = error.download.status if isinstance(error, StatusError) else None
        may_end_here = page.goal != Goal.CATCH_UP or page.has_met_known
        if may_end_here and status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            return False
        self.state.left.append(replace(page, fault=str(error)))
        return True

    def _take_current(self) -> UnreadPage:
        self.state.left = [page for page in self.state.left if page is not self._current]
        return self._current

    def _go_on(self, page: UnreadPage, url: str, *, has_new: bool) -> None:
        if not url or url in {*self._tried, *(left.url for left in self.state.left)}:
            return
        if page.goal in (Goal.FIRST, Goal.REJUDGE) and page.number >= PAGES_PER_RUN:
            if has_new or page.goal == Goal.FIRST:
                self.state.older = url
        else:
            self.state.left.insert(0, replace(page, url=url, number=page.number + 1, fault=""))

    def _end_early(self, page: UnreadPage, *, has_lost_its_way: bool) -> None:
        """The listing ends with new entries. If it had no known one at all, it has rolled over."""
        state, now = self.state, timezone.now()
        since = datetime.fromisoformat(state.newest) if state.newest else None
        later = [date for date in self._dates if not since or date >= since]
        reaches_back = len(later) < len(self._dates) / 2
        self.has_rolled_over = not (page.has_met_known or reaches_back)
        if self.has_rolled_over:
            until = min([*later, now])
            since = since or min(self._scraper.setting.last_success_at or now, until)
            state.lost = [state.lost[0] if state.lost else since.isoformat(), until.isoformat()]
        if self.has_rolled_over or has_lost_its_way:
            state.lost_after = page.known_up_to if state.lost_after is None else state.lost_after
        elif page.number > 1:
            self._forget_loss_before(page)

    def _forget_loss_before(self, page: UnreadPage) -> None:
        if page.known_up_to == self.state.lost_after:
            self.state.lost_after, self.state.lost = None, []
