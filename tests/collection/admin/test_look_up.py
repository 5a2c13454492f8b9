from collection.models import ScraperSetting
from tests.collection.admin.forms import SOURCES, soup, text, values_in
from tests.collection.sources.preview.blogs import feed_link, publish_blog
from tests.factories import SourceFactory
from tests.samples import publish
from tests.server import Reply

ADD = f"{SOURCES}add/"


def add(editor, address):
    found = editor.post(ADD, {"address": address})
    assert not ScraperSetting.objects.exists()
    saved = editor.post(ADD, values_in(found, ".detection"), follow=True)
    return found, saved, ScraperSetting.objects.get()


def test_a_link_only_fills_the_box_in(editor, site):
    page = editor.get(ADD, {"address": publish(site, "a")})
    assert values_in(page, ".add-source")["address"] == site.url("/feed")
    assert not site.requests


def test_a_sites_feed_is_shown_then_saved_and_queued(editor, site):
    publish(site, "a")
    found, saved, source = add(editor, publish_blog(site, feed_link("/feed")))
    assert "Post a" in text(found)
    assert (source.source, source.url) == ("Field Notes", site.url("/feed"))
    assert (source.enabled, source.fetch_full_text, source.keywords) == (True, True, None)
    assert "Queued" in text(saved)


def test_the_page_can_be_read_instead_and_adjusted_in_the_full_form(editor, site):
    publish(site, "a")
    found = editor.post(ADD, {"address": publish_blog(site, feed_link("/feed"))})
    found = editor.post(ADD, values_in(found, ".other-ways"))
    values = values_in(editor.get(soup(found).select_one(".other-ways a")["href"]))
    assert (values["source_type"], values["url"]) == ("blog", site.url("/"))
    assert values["links"] == values_in(found, ".detection")["links"]


def test_a_login_is_kept_without_ever_being_in_a_page(editor, site):
    found, saved, source = add(editor, publish(site, "a").replace("//", "//desk:sesame@"))
    header = source.secrets.for_url(source.url)["Authorization"]
    for secret in ("sesame", header.removeprefix("Basic ")):
        assert secret not in found.text + saved.text + str(dict(editor.session))


def test_an_arxiv_source_can_be_added_while_its_api_fails(editor, site):
    site["/api/query"] = Reply("Gone", 404)
    found, _, source = add(editor, site.url("/api/query?search_query=cat:cs.AI"))
    assert "404" in text(found)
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
