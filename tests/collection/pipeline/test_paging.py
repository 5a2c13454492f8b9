"""Listings are followed until known entries are met, or else the source names the gap."""

import pytest

from collection.models import ScraperSetting
from collection.pipeline.paging import PAGES_PER_RUN
from collection.sources import on_demand
from processing.models import Article
from tests.factories import SourceFactory
from tests.running import let_pass, run, work
from tests.samples import feed, item, listing, page, publish
from tests.server import Reply


class Archive:
    """Posts numbered from 0, listed newest first, as a blog or as a feed."""

    def __init__(self, site, kind, per_page=2):
        self.site, self.kind, self.per_page = site, kind, per_page
        self.count, self.pinned, self.has_pages = 0, [], True
        site["/list"] = self
        selectors = {"links": "h2 a", "next_page": "a.older"} if kind == "blog" else None
        SourceFactory(
            source_type=kind, url=site.url("/list"), selectors=selectors, fetch_full_text=False
        )

    def post(self, count):
        for name in range(self.count, self.count + count):
            self.site[f"/posts/{name}"] = page(f"Post {name}")
        self.count += count

    def __call__(self, request):
        number = int(request.query.get("page", 1))
        names = list(reversed(range(self.count)))[(number - 1) * self.per_page :]
        has_more = len(names) > self.per_page and self.has_pages
        older = self.site.url(f"/list?page={number + 1}") if has_more else ""
        names = names[: self.per_page] + self.pinned
        if self.kind == "blog":
            return listing(*names, older=older)
        link = older and f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="{older}"/>'
        dates = (f"01 Jan 2026 10:{name:02}:00 GMT" for name in names)
        return feed(
            link,
            *(
                item(self.site.url(f"/posts/{n}"), f"Post {n}", pubDate=at)
                for n, at in zip(names, dates, strict=True)
            ),
        )


@pytest.fixture(params=["blog", "rss"])
def archive(request, site):
    return Archive(site, request.param)


def source():
    return ScraperSetting.objects.get()


def test_paging_goes_on_over_as_many_runs_as_it_takes_while_posts_keep_coming(archive):
    archive.post(2)
    run()
    archive.post(2 * PAGES_PER_RUN + 9)
    run()
    assert "not read yet from page 11" in source().gap
    archive.post(3)
    while work():
        pass
    assert (Article.objects.count(), source().gap) == (archive.count, "")


def test_posts_pinned_at_the_foot_of_every_page_do_not_stop_paging(site):
    archive = Archive(site, "blog")
    archive.post(4)
    archive.pinned = [0, 1]
    run()
    archive.post(5)
    assert run()["new"] == 5


def test_a_page_that_is_refused_is_a_gap_until_it_is_read(site, archive):
    archive.post(2)
    run()
    archive.post(4)
    site["/list?page=2"] = Reply(status=403)
    for _ in range(6):
        run()
    assert "Page 2 of the listing was not read" in source().gap
    assert not ScraperSetting.objects.due().exists()

    del site.pages["/list?page=2"]
    run()
    assert (Article.objects.count(), source().gap) == (6, "")


@pytest.mark.parametrize("end", [Reply(status=404), "<h1>Archive</h1><p>No posts.</p>"])
def test_a_link_past_the_last_page_is_no_gap(site, end):
    Archive(site, "blog").post(3)
    site["/list?page=2"] = end
    assert run() == {"new": 2}
    assert not source().gap


def test_a_first_collection_says_that_it_stopped_and_takes_the_rest_when_asked(archive):
    archive.post(2 * PAGES_PER_RUN + 3)
    assert run() == {"new": 2 * PAGES_PER_RUN}
    assert (source().has_older, source().gap, work()) == (True, "", {})

    assert on_demand.collect_older(ScraperSetting.objects.all()) == 1
    assert work()["new"] == 3
    assert not source().has_older
    assert not source().wants_older


def test_a_listing_that_rolled_over_names_the_gap_and_is_polled_more_often(archive):
    archive.has_pages = False
    archive.post(2)
    run()
    archive.post(1)
    run()
    assert not source().gap
    archive.post(5)
    run()
    run()

    assert "may be missing" in source().gap
    if archive.kind == "rss":
        assert "between 2026-01-01 10:02 and 2026-01-01 10:06" in source().gap
    let_pass(minutes=31)
    assert ScraperSetting.objects.due().exists()

    on_demand.dismiss_gap(ScraperSetting.objects.all())
    run()
    assert not source().gap


@pytest.mark.parametrize("heading", ["h2", "h3"], ids=["only next_page", "both"])
def test_after_a_redesign_the_proposed_selectors_bring_all_that_was_missed(site, heading):
    archive = Archive(site, "blog", per_page=4)
    archive.post(4)
    run()
    archive.post(9)
    site["/list"] = lambda request: (
        archive(request).replace("h2", heading).replace('"older"', '"next"')
    )
    run()
    assert "next_page" in source().proposed_selectors

    ScraperSetting.objects.update(selectors=source().selectors | source().proposed_selectors)
    run()
    assert (Article.objects.count(), source().gap, source().proposed_selectors) == (13, "", {})


def test_a_feed_that_breaks_off_is_a_gap_until_it_is_whole(site):
    SourceFactory(url=publish(site, "a", "b"))
    whole = site.pages["/feed"]
    site["/feed"] = Reply(whole.body[: whole.body.index("Post b")])
    run()
    assert "cut off" in source().gap
    site["/feed"] = whole
    run()
    assert not source().gap


def test_an_interval_of_one_minute_is_due_at_the_next_minute(site):
    SourceFactory(url=publish(site, "a"), interval_minutes=1)
    run()
    assert not ScraperSetting.objects.due().exists()
    let_pass(seconds=55)
    assert ScraperSetting.objects.due().exists()


def test_a_feed_that_was_empty_in_between_has_not_rolled_over(site):
    SourceFactory(url=site.url("/feed"))
    for names in ("a", "", "b"):
        publish(site, *names)
        run()
    assert not source().gap


def test_new_keywords_do_not_make_a_whole_blog_claim_older_posts(site):
    Archive(site, "blog", per_page=1).post(PAGES_PER_RUN + 1)
    run()
    on_demand.collect_older(ScraperSetting.objects.all())
    run()
    ScraperSetting.objects.update(keywords=["-sponsored"])
    run()
    assert not source().has_older


def test_a_last_page_that_links_to_the_first_offers_no_older_posts(site):
    archive = Archive(site, "blog", per_page=1)
    archive.post(PAGES_PER_RUN)
    site[f"/list?page={PAGES_PER_RUN}"] = listing(0, older="/list")
    assert run() == {"new": PAGES_PER_RUN}
    assert not source().has_older
