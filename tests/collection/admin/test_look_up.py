import pytest

from collection.admin import look_up
from collection.models import ScraperSetting
from tests.collection.admin.forms import SOURCES, soup, text, values_in
from tests.collection.sources.preview.blogs import (
    POSTS,
    feed_link,
    publish_app,
    publish_article,
    publish_blog,
)
from tests.factories import SourceFactory, TopicFactory
from tests.running import titles
from tests.samples import prose, publish
from tests.server import Reply

ADD = f"{SOURCES}add/"


def add(editor, address):
    found = editor.post(ADD, {"address": address})
    assert not ScraperSetting.objects.exists()
    saved = editor.post(ADD, values_in(found, ".detection"), follow=True)
    return found, saved, ScraperSetting.objects.get()


def test_a_link_only_fills_the_box_in(editor, site):
    page = editor.get(ADD, {"address": publish(site, "a")})
    assert values_in(page, ".one-box")["address"] == site.url("/feed")
    assert not site.requests


def test_a_sites_feed_is_shown_then_saved_and_queued(editor, site):
    publish(site, "a")
    found, saved, source = add(editor, publish_blog(site, feed_link("/feed")))
    assert "Post a" in text(found)
    assert (source.source, source.url) == ("Field Notes", site.url("/feed"))
    assert (source.enabled, source.fetch_full_text, source.keywords) == (True, True, None)
    assert "Queued" in text(saved)


def click(editor, page, label):
    """Submits the form of the button whose text starts so."""
    button = next(b for b in soup(page).select("button") if b.text.startswith(label))
    fields = [*button.find_parent("form").select("input"), button]
    values = {field["name"]: field["value"] for field in fields if field.has_attr("name")}
    return editor.post(button.find_parent("form")["action"], values, follow=True)


def test_the_page_can_be_read_instead_and_adjusted_in_the_full_form(editor, site):
    publish(site, "a")
    found = editor.post(ADD, {"address": publish_blog(site, feed_link("/feed"))})
    chosen = values_in(click(editor, found, "Read the page instead"), ".detection")
    chosen |= {"source": "Mine", "topic": str(TopicFactory().pk)}
    values = values_in(editor.post(ADD, chosen | {"_adjust": ""}, follow=True))
    assert (values["source_type"], values["url"]) == ("blog", site.url("/"))
    for name in ("links", "source", "topic", "enabled"):
        assert values[name] == chosen[name]
    assert not ScraperSetting.objects.exists()


def test_an_article_is_no_blog_but_its_site_and_itself_are_offered(editor, site):
    publish_blog(site)
    found = editor.post(ADD, {"address": publish_article(site)})
    assert "This is a single article" in text(found)
    assert not soup(found).select(".detection")
    assert POSTS["barley"] in text(click(editor, found, f"Look up {site.url('/')}"))
    assert soup(click(editor, found, "It is a list")).select(".detection")
    click(editor, found, "Add just this article")
    assert titles() == ["Notes on the harvest"]


def test_a_single_paper_is_offered_as_an_article(editor):
    assert "Add just this article" in text(editor.post(ADD, {"address": "arxiv:2613.00001"}))


def test_a_page_without_posts_leads_to_its_part_of_the_sitemap(editor, site):
    found, _, source = add(editor, publish_app(site, with_sitemap=True))
    assert "Only posts under /blog/" in text(found)
    assert (source.url, source.path_prefix) == (site.url("/sitemap.xml"), "/blog/")
    assert (source.source_type, source.selectors) == ("blog", None)


@pytest.mark.parametrize("problem", ["", "Install the extra."])
def test_a_page_that_needs_javascript_offers_the_browser(editor, site, monkeypatch, problem):
    monkeypatch.setattr(look_up, "browser_problem", lambda: problem)
    shown = text(editor.post(ADD, {"address": publish_app(site)}))
    assert problem in shown
    assert ("Read the page with a browser" in shown) == (not problem)


def test_a_query_that_arxiv_rejects_is_not_offered(editor, site):
    site["/api/query"] = Reply("Malformed", 400)
    found = editor.post(ADD, {"address": site.url("/api/query?search_query=cat:cs.AI")})
    assert "just now" not in text(found)
    assert soup(found).select(".errornote")
    assert not soup(found).select(".detection")


def test_a_login_is_kept_without_ever_being_in_a_page(editor, site):
    found, saved, source = add(editor, publish(site, "a").replace("//", "//desk:sesame@"))
    header = source.secrets.for_url(source.url)["Authorization"]
    for secret in ("sesame", header.removeprefix("Basic ")):
        assert secret not in found.text + saved.text + str(dict(editor.session))


def test_an_arxiv_source_can_be_added_while_its_api_fails(editor, site):
    site["/api/query"] = Reply("Busy", 503)
    found, _, source = add(editor, site.url("/api/query?search_query=cat:cs.AI"))
    assert "503" in text(found)
    assert (source.arxiv_query, source.interval_minutes) == ("cat:cs.AI", 1440)


def test_what_cannot_be_added_says_why(editor, site):
    SourceFactory(source="Known", url=site.url("/known"))
    for address, reason in [
        ("two words", "Enter a web address"),
        (site.url("/missing"), "404 Not Found"),
        (site.url("/known/"), "already the source Known"),
    ]:
        page = editor.post(ADD, {"address": address})
        assert reason in text(page)
        assert not soup(page).select(".detection")


def test_a_reviewer_cannot_have_an_address_requested(reviewer, site):
    assert reviewer.post(ADD, {"address": publish(site, "a")}).status_code == 403
    assert reviewer.post(f"{SOURCES}test/", {"url": site.url("/feed")}).status_code == 403
    assert not site.requests


def test_a_link_blog_is_offered_in_both_readings(editor, site):
    posts = "".join(
        f'<article><h2><a href="https://{name}.example/story">{title}</a> '
        f'<a class="permalink" href="/2026/05/{name}">★</a></h2><p>{prose(name)[0]}</p></article>'
        for name, title in POSTS.items()
    )
    site["/"] = f"<html><head><title>Links</title></head><body><main>{posts}</main></body></html>"
    readings = soup(editor.post(ADD, {"address": site.url("/")})).select(".choice:has(.note)")
    first_links = {reading.select_one(".rows a")["href"] for reading in readings}
    assert first_links == {"https://barley.example/story", site.url("/2026/05/barley")}
