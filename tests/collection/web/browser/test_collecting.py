"""A single-page application, from its pasted address to stored text."""

import signal
from io import StringIO

import psutil
import pytest
from django.core.management import CommandError, call_command

from collection.models import Condition, ScraperSetting
from collection.pipeline import paging
from collection.scrapers import rendering
from processing.models import Article
from tests.collection.web.browser.app import App
from tests.collection.web.browser.pages import scripted
from tests.factories import SourceFactory
from tests.running import have_ended, run, titles, wait_until
from tests.samples import publish

pytestmark = pytest.mark.django_db(transaction=True)


def add_source(*arguments):
    call_command("add_source", *arguments, stdout=StringIO(), stderr=StringIO())


def texts():
    return dict(Article.objects.values_list("title", "content"))


def texts_of(posts):
    return {post["title"]: "\n\n".join(post["body"]) for post in posts}


@pytest.mark.parametrize(
    ("path", "way", "routing"),
    [("/blog", "button", "path"), pytest.param("/", "scroll", "hash", marks=pytest.mark.slow)],
)
@pytest.mark.slow
def test_an_application_is_collected_from_its_pasted_address(site, path, way, routing):
    app = App(site, posts=7, paging=way, routing=routing)
    with pytest.raises(CommandError, match="--browser"):
        add_source(site.url(path))
    add_source(site.url(path), "--browser")

    run()

    assert texts() == texts_of(app.posts)
    source = ScraperSetting.objects.get()
    assert (source.condition, source.gap, source.has_older) == (Condition.HEALTHY, "", False)


@pytest.mark.slow
def test_loading_more_stops_at_the_limit_and_at_known_posts_and_goes_on_by_request(
    site, monkeypatch
):
    monkeypatch.setattr(paging, "PAGES_PER_RUN", 3)
    monkeypatch.setattr(rendering, "PATIENCE_FOR_MORE", 0.5)
    app = App(site, posts=18)
    selectors = {"links": ".card a"}
    SourceFactory(source_type="blog", url=site.url("/blog"), selectors=selectors, use_browser=True)
    run()
    assert (len(texts()), ScraperSetting.objects.get().has_older) == (15, True)

    app.publish(5)
    site.requests.clear()
    run()
    assert (len(texts()), len(site.hits("/api/posts"))) == (20, 2)

    ScraperSetting.objects.update(wants_older=True)
    run()
    run()
    assert texts() == texts_of(app.posts)
    source = ScraperSetting.objects.get()
    assert (source.gap, source.has_older) == ("", False)


def test_a_feed_whose_pages_have_their_text_needs_no_browser(site, settings):
    settings.GLEANERY_BROWSER = "no-such-program"
    SourceFactory(url=publish(site, "oats"), use_browser=True)
    assert run()["new"] == 1
    assert Article.objects.get().metadata["text_source"] == "page"


@pytest.mark.slow
def test_a_run_without_a_browser_source_does_not_load_playwright(site, launch):
    SourceFactory(url=publish(site, "oats"))
    imports = launch("collect", environment={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()[1]
    assert titles() == ["Post oats"]
    assert "collection.web.client" in imports
    assert "playwright" not in imports


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_browser_outlives_its_run(site, launch, ending):
    SourceFactory(url=publish(site, "oats"), use_browser=True)
    site["/posts/oats"] = scripted('await fetch("/ready"); for (;;);')
    process = launch("collect", environment={"GLEANERY_FETCH_TIMEOUT": "8"})
    wait_until(lambda: site.hits("/ready"))
    family = psutil.Process(process.pid).children(recursive=True)
    assert any("--type=renderer" in " ".join(member.cmdline()) for member in family)

    process.send_signal(ending)

    wait_until(lambda: have_ended(family), seconds=60)
