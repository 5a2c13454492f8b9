import json

import pytest
from django.core.management import CommandError, call_command

from collection.models import ListedEntry, ScraperSetting
from tests.collection.sources.preview.blogs import POSTS, feed_link, index
from tests.samples import Arxiv, feed, item
from tests.server import Reply

pytestmark = pytest.mark.django_db


@pytest.fixture
def preview_file(site, tmp_path, capsys):
    def preview(content, *options):
        path = tmp_path / "saved"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("preview", site.url("/saved"), "--file", path, "--json", *options)
        return json.loads(capsys.readouterr().out)

    yield preview
    assert not site.requests


def test_every_entry_is_shown_in_order_with_its_canonical_address(site, capsys):
    dated = item("/b?utm_medium=rss", "B", pubDate="Mon, 05 Jan 2026 10:00:00 GMT")
    site["/feed"] = feed(dated, item("/a", "A"))
    call_command("preview", site.url("/feed"), "--json")
    assert json.loads(capsys.readouterr().out)["entries"] == [
        {"url": site.url("/b"), "title": "B", "published_at": "2026-01-05T10:00:00+00:00"},
        {"url": site.url("/a"), "title": "A", "published_at": None},
    ]
    assert len(site.requests) == 1
    assert (ScraperSetting.objects.count(), ListedEntry.objects.count()) == (0, 0)


def test_a_title_cannot_control_the_terminal(site, capsys):
    entry = {"id": "1", "url": site.url("/a"), "title": "Red\x1b[31m\nline"}
    document = {"version": "https://jsonfeed.org/version/1.1", "title": "A\x07", "items": [entry]}
    site["/feed"] = Reply(json.dumps(document), content_type="application/json")
    call_command("preview", site.url("/feed"))
    shown = capsys.readouterr().out
    assert "[31m line" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_saved_feed_is_read_as_if_served(site, preview_file):
    shown = preview_file(feed(item("/a", "A")).body)
    assert (shown["source_type"], shown["entries"][0]["url"]) == ("rss", site.url("/a"))


@pytest.mark.parametrize("options", [[], ["--type", "blog"]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_saved_listing_gets_selectors_though_it_names_a_feed(preview_file, options, encoding):
    shown = preview_file(index(feed_link("/feed")).encode(encoding), *options)
    assert shown["selectors"].keys() == {"links", "next_page"}
    assert [entry["title"] for entry in shown["entries"]] == list(POSTS.values())


def test_a_saved_arxiv_reply_gives_abstract_pages(site, preview_file):
    api = Arxiv(site)
    shown = preview_file(api.reply([api.add()], total=900).body)
    assert (shown["source_type"], shown["has_more"]) == ("arxiv", True)
    assert shown["entries"][0]["url"] == "https://arxiv.org/abs/2613.00001"


def test_arxivs_error_is_not_shown_as_an_entry(preview_file):
    with pytest.raises(CommandError, match="arXiv reported an error: Bad query"):
        preview_file(
            '<feed xmlns="http://www.w3.org/2005/Atom"><totalResults>1</totalResults><entry>'
            "<id>https://arxiv.org/api/errors</id><summary>Bad query</summary></entry></feed>"
        )


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [("", [], "empty"), (index(), ["--type", "rss"], "web page"), ("a" * 2**21, [], "limit")],
    ids=["empty", "wrong type", "too large"],
)
def test_an_unusable_file_fails_with_the_cause(preview_file, settings, content, options, cause):
    settings.GLEANERY_MAX_DOWNLOAD_MB = 1
    with pytest.raises(CommandError, match=cause) as caught:
        preview_file(content, *options)
    assert caught.value.returncode == 1


def test_a_missing_file_is_a_wrong_call(site, tmp_path):
    with pytest.raises(CommandError, match="cannot be read") as caught:
        call_command("preview", site.url(), "--file", tmp_path / "missing")
    assert caught.value.returncode == 2
