import pytest

from collection.models import Condition, ScraperSetting
from collection.pipeline.paging import PAGES_PER_RUN
from processing.models import FailedTask
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import listing, page, prose
from tests.server import Reply


@pytest.fixture
def blog(site):
    """Sets the blog's listing pages, each a string with a letter for each post."""
    selectors = {"links": "h2 a", "next_page": "a.older"}
    SourceFactory(source_type="blog", url=site.url("/page/1"), selectors=selectors)

    def set_pages(*pages):
        for number, names in enumerate(pages, 1):
            older = f"/page/{number + 1}" if number < len(pages) else ""
            site[f"/page/{number}"] = listing(*names, older=older)
            for name in names:
                site[f"/posts/{name}"] = page("The same title on every page", prose(name))

    return set_pages


def test_posts_are_followed_across_pages_and_titled_from_the_listing(blog):
    blog("ab", "bc")
    assert run() == {"new": 3}
    assert titles() == ["Post a", "Post b", "Post c"]


def test_paging_stops_at_known_posts_but_not_at_a_pinned_one(site, blog):
    blog("pa", "bc", "d")
    run()
    site.requests.clear()
    blog("pwx", "ya", "bc", "d")

    assert run()["new"] == 3
    assert len(site.hits("/page/")) == 3
    assert len(site.hits("/posts/")) == 3


def test_a_post_pinned_at_the_bottom_does_not_stop_paging(blog):
    blog("ap")
    run()
    blog("wxyp", "zap")
    assert run()["new"] == 4


def test_keywords_judge_a_teaser_that_stands_in(site, blog):
    ScraperSetting.objects.update(keywords=["-sponsored"])
    teaser = "<p>A sponsored teaser that runs on for long enough to be taken as the summary.</p>"
    site["/page/1"] = listing("a", "b").replace("</h2>", f"</h2>{teaser}")
    assert run() == {"filtered": 2}


def test_paging_stops_at_the_limit(blog):
    blog(*"abcdefghijkl")
    assert run() == {"new": PAGES_PER_RUN}


def test_a_listing_that_leads_in_a_circle_ends(site, blog):
    blog("a", "b")
    site["/page/2"] = listing("b", older="/page/1")
    assert run() == {"new": 2}


@pytest.mark.parametrize("reply", [Reply(status=500), Reply(status=403), "<h1>Just a moment</h1>"])
def test_a_listing_page_that_failed_is_read_by_the_next_run(site, blog, reply):
    blog("a", "b")
    site["/page/2"] = reply
    assert run()["new"] == 1
    assert any(ScraperSetting.objects.values_list("gap").get())

    blog("a", "b")
    assert run()["new"] == 1


def test_keywords_judge_the_text_which_is_fetched_once_until_they_change(site, blog):
    blog("ab")
    site["/posts/a"] = page("A", [*prose("a"), "And so the quinces ripened at last."])
    ScraperSetting.objects.update(keywords=["quince*"])

    assert run() == {"new": 1, "filtered": 1}
    assert run() == {"duplicate_needs_analysis": 1, "filtered": 1}
    assert len(site.hits("/posts/")) == 2

    ScraperSetting.objects.update(keywords=[])
    assert run()["new"] == 1


def test_a_missing_post_is_a_failure_and_not_an_empty_article(site, blog):
    blog("ab")
    site["/posts/a"] = Reply(status=404)

    assert run() == {"new": 1, "failed": 1}
    assert run() == {"duplicate_needs_analysis": 1}
    assert FailedTask.objects.unresolved().get().url == site.url("/posts/a")


def test_a_redesign_is_an_error_with_a_proposal_that_works(site, blog):
    blog("abc")
    run()
    site["/page/1"] = listing(*"abc").replace("h2", "h3")

    assert run() == {"failed": 1}
    source = ScraperSetting.objects.get()
    assert source.condition == Condition.NO_LINKS
    assert "“h2 a” matches nothing" in source.last_error

    ScraperSetting.objects.update(selectors=source.proposed_selectors)
    assert run() == {"duplicate_needs_analysis": 3}


def test_a_listing_obeys_robots(site, blog):
    blog("a")
    site["/robots.txt"] = "User-agent: Gleanery\nDisallow: /page/"

    assert run() == {"failed": 1}
    assert ScraperSetting.objects.get().condition == Condition.BLOCKED
    assert not site.hits("/page/")
