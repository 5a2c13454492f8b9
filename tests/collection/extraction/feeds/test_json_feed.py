import json
from datetime import UTC, datetime

import pytest

from collection.extraction.documents import UnreadableError
from collection.extraction.results import Entry, ParsedFeed
from tests.collection.extraction.feeds.samples import only_entry, read


def json_feed(*items, **fields):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items, **fields})


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_feed_gives_every_field(charset):
    item = {
        "id": 17,
        "url": "/17",
        "title": "First",
        "summary": "In short.",
        "content_html": "<p>At some length.</p>",
        "date_published": "2024-03-05T11:00:00+01:00",
        "authors": [{"name": "A. Author"}],
    }
    body = json_feed(item, title="Desk", home_page_url="https://site.example/").encode(charset)
    entry = Entry(
        url="https://site.example/17",
        title="First",
        guid="17",
        summary="In short.",
        text="At some length.",
        published_at=datetime(2024, 3, 5, 10, tzinfo=UTC),
        authors=("A. Author",),
    )
    assert read(body, "text/html") == ParsedFeed("Desk", "https://site.example/", (entry,))


def test_a_microblog_post_is_titled_from_its_text_which_is_not_html():
    entry = only_entry(json_feed({"id": "1", "content_text": "Try <b>this</b>\ntoday"}))
    assert entry.title == "Try <b>this</b> today"
    assert (entry.url, entry.text) == ("", "Try <b>this</b>\ntoday")


def test_an_item_without_an_author_has_the_feeds():
    entry = only_entry(json_feed({"id": "1"}, author={"name": "Sample Desk"}))
    assert entry.authors == ("Sample Desk",)


def test_a_link_to_an_attachment_is_media():
    attachment = {"url": "/play/1", "mime_type": "audio/mpeg"}
    assert only_entry(json_feed({"url": "/play/1", "attachments": [attachment]})).is_media


def test_values_of_the_wrong_type_count_as_absent():
    item = {"id": "1", "title": None, "url": ["/1"], "authors": "me", "date_published": {}}
    assert only_entry(json_feed(None, item, "text")) == Entry("", "1", "1")


def test_nul_and_lone_surrogates_are_removed():
    entry = only_entry(json_feed({"id": "1\0", "title": "A\ud800B\0 😀"}))
    assert (entry.guid, entry.title) == ("1", "AB 😀")


def test_cut_off_json_is_refused():
    with pytest.raises(UnreadableError, match="cut off"):
        read(json_feed({"id": "1"})[:-5])


def test_absurd_nesting_is_refused():
    with pytest.raises(UnreadableError, match="nested"):
        read('{"items":' + "[" * 100_000)


def test_a_json_feed_names_its_older_page():
    assert read(json_feed(next_url="/2.json")).next_page == "https://site.example/2.json"
