import pytest

from tests.collection.extraction.feeds.samples import atom, only_entry, read, rss

COMMENT = "<summary>I have been asking for this for years.</summary>"
AWAY = '<link href="https://press.example/tides"/>'
OWN = "https://site.example/linked/7"


def post(host, author, more=""):
    return f"<link>https://{host}.example/1</link><author>{author}</author>{COMMENT}{more}"


@pytest.mark.parametrize(
    "links",
    [
        f'{AWAY}<link rel="related" href="/linked/7"/>',
        f'{AWAY}<link href="/linked/7"/>',
        f"{AWAY}<id>{OWN}</id>",
        '<id>tag:site.example,2026:linked/7</id><link href="/tides"/>'
        '<link rel="related" href="/linked/7"/>',
    ],
)
def test_a_link_post_has_its_own_page(links):
    entry = only_entry(atom(links + COMMENT))
    assert (entry.is_link_post, entry.permalink) == (True, OWN)
    assert entry.url.endswith("/tides")


def test_one_writers_comments_on_several_sites_are_link_posts_without_permalinks():
    feed = read(rss(post("press", "Lee"), post("daily", "Lee"), post("site", "Lee")))
    assert [entry.is_link_post for entry in feed.entries] == [True, True, False]


def test_a_quotation_makes_a_link_post():
    quote = '<content type="html">&lt;blockquote&gt;The tide is read by eye.&lt;/blockquote&gt;'
    assert only_entry(atom(f"{AWAY}{quote}</content>")).is_link_post


@pytest.mark.parametrize(
    "body",
    [
        atom(f'<id>urn:1</id><link href="/tides"/><link rel="related" href="/oats"/>{COMMENT}'),
        atom(f'{AWAY}<link rel="related" href="https://other.example/1"/>{COMMENT}'),
        atom(f"{AWAY}<id>{OWN}</id><summary>Comments</summary>"),
        rss(f"<link>/tides</link><guid>https://site.example/?p=7</guid>{COMMENT}"),
        rss(post("press", "Ann"), post("daily", "Bo")),
        rss(*(post("proxy", "Lee", f"<guid>{OWN}{number}</guid>") for number in range(3))),
    ],
    ids=["related post", "related site", "aggregator", "short guid", "planet", "feed proxy"],
)
def test_other_entries_are_not_link_posts(body):
    assert not any(entry.is_link_post or entry.permalink for entry in read(body).entries)
