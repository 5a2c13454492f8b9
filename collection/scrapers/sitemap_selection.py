"""Which of a sitemap's unseen posts are listed now, and which are left out as older."""

from typing import NamedTuple

from collection.extraction.results import SitemapEntry
from collection.scrapers.sitemap_cursor import PartState, SitemapCursor

FIRST_POSTS = 200
SAME_BUILD_SECONDS = 60  # dates this close together are those of the site's last build


class Post(NamedTuple):
    entry: SitemapEntry
    timestamp: int  # 0 if it has no date
    part: PartState


class Selection:
    """The posts of one listing, newest first."""

    def __init__(self, cursor: SitemapCursor) -> None:
        self.posts: list[Post] = []
        self._cursor = cursor
        self._listed_before = list(cursor.newest)

    @property
    def cutoff(self) -> int:
        """The date before which the first collection left posts out, or 0."""
        newest = self._cursor.newest
        return newest[-1] if len(newest) == FIRST_POSTS else 0

    def add(self, posts: list[Post]) -> None:
        self.posts = sorted(self.posts + posts, key=lambda post: -post.timestamp)

    def add_since_cutoff(self, posts: list[Post]) -> None:
        """For a part that was never read. It may be new, or an old one that has been touched."""
        _leave_out([post for post in posts if 0 < post.timestamp < self.cutoff])
        self.add([post for post in posts if not 0 < post.timestamp < self.cutoff])

    def add_if_newest(self, posts: list[Post]) -> None:
        """For a first collection. What its earlier listings took counts too, and wins a tie."""
        self.add(posts)
        places = [(date, "before") for date in self._listed_before]
        places += [(post.timestamp, "now") for post in self.posts]
        places = sorted(places, key=lambda place: -place[0])[:FIRST_POSTS]
        self._cursor.newest = [date for date, _ in places]
        kept = sum(when == "now" for _, when in places)
        if left_out := self.posts[kept:]:
            spread = places[0][0] - left_out[0].timestamp
            self._cursor.is_undated = not self.cutoff or spread < SAME_BUILD_SECONDS
            _leave_out(left_out)
            del self.posts[kept:]


def _leave_out(posts: list[Post]) -> None:
    for post in posts:
        post.part.has_older = True
