"""Plays a site over time. In the end every post is stored once, or its source names the gap."""

from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from collection.models import ListedEntry, ScraperSetting
from collection.pipeline import delivery
from processing.models import Article, DeletedArticle, FailedTask
from tests.factories import SourceFactory
from tests.running import let_pass, run, work
from tests.samples import feed, item, listing, page, prose
from tests.server import Reply

PER_PAGE = 3
EVENTS = st.one_of(
    st.tuples(st.just("post"), st.integers(1, 5)),
    st.tuples(st.sampled_from(["edit", "take_down", "bring_up"]), st.integers(1, 3)),
    st.tuples(st.sampled_from(["restamp", "poll", "poll"]), st.just(0)),
    st.tuples(st.just("kill_a_run"), st.integers(0, 3)),
    st.tuples(st.just("wait"), st.sampled_from([1, 20])),
)


class Killed(BaseException):
    pass


class World:
    def __init__(self, site, kind, has_pages):
        self.site, self.kind, self.has_pages = site, kind, has_pages
        self.teasers, self.down, self.stamp = [], set(), 0
        site["/list"] = self.list
        selectors = {"links": "h2 a", "next_page": "a.older"} if kind == "blog" else None
        SourceFactory(source_type=kind, url=site.url("/list"), selectors=selectors)

    def list(self, request):
        number = int(request.query.get("page", 1))
        names = list(reversed(range(len(self.teasers))))[(number - 1) * PER_PAGE :]
        has_more = len(names) > PER_PAGE and self.has_pages
        older = self.site.url(f"/list?page={number + 1}") if has_more else ""
        names = names[:PER_PAGE]
        if self.kind == "blog":
            return listing(*names, older=older).replace('">Post', f'?s={self.stamp}">Post')
        link = older and f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="{older}"/>'
        return feed(
            link,
            *(
                item(f"/posts/{n}?s={self.stamp}", f"Post {n}", self.teasers[n], guid=f"id{n}")
                for n in names
            ),
        )

    def post(self, count):
        for name in range(len(self.teasers), len(self.teasers) + count):
            self.teasers.append(f"About {name}.")
            self.site[f"/posts/{name}"] = lambda _, n=name: (
                Reply(status=503) if n in self.down else page(f"Post {n}")
            )

    def edit(self, back):
        self.teasers[-min(back, len(self.teasers))] += " Updated."

    def take_down(self, count):
        """The newest post, and the next few."""
        self.down |= set(range(len(self.teasers) - 1, len(self.teasers) + count))

    def bring_up(self, _):
        self.down.clear()

    def restamp(self, _):
        self.stamp += 1

    def poll(self, _):
        run()

    def wait(self, hours):
        let_pass(hours=hours)
        work()

    def kill_a_run(self, writes):
        """It dies between storing articles and noting so, which is the worst moment."""
        lives, remember = iter(range(writes)), delivery.remember

        def die_or_remember(items):
            if items and next(lives, None) is None:
                raise Killed
            remember(items)

        with patch.object(delivery, "remember", die_or_remember), suppress(Killed):
            run()


@pytest.mark.parametrize("kind", ["rss", pytest.param("blog", marks=pytest.mark.slow)])
@settings(
    max_examples=10,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(has_pages=st.booleans(), events=st.lists(EVENTS, min_size=6, max_size=12))
@pytest.mark.slow
def test_every_post_is_stored_once_with_its_own_text(site, kind, has_pages, events):
    for model in (ScraperSetting, Article, DeletedArticle, FailedTask):
        model.objects.all().delete()
    world = World(site, kind, has_pages)
    for event, size in [("post", 1), ("poll", 0), *events, ("bring_up", 0), ("poll", 0)]:
        getattr(world, event)(size)
    while work():
        pass

    source = ScraperSetting.objects.get()
    stored = sorted(Article.objects.values_list("title", "content"))
    posts = [(f"Post {n}", "\n\n".join(prose(f"Post {n}"))) for n in range(len(world.teasers))]
    assert len(stored) == len(set(stored)) == ListedEntry.objects.count()
    assert set(stored) <= set(posts)
    assert stored == sorted(posts) or (source.gap and not has_pages)
    assert not source.stuck
