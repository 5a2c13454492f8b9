import pytest

from collection.extraction.feeds.digest import feed_digest
from tests.collection.extraction.feeds.samples import atom, rss

ITEM = "<item><title>One</title></item>"


def digests(template):
    """The digests of two polls that differ where the template says NOW."""
    return {feed_digest(template.replace("NOW", now).encode()) for now in ("Mon 9", "Tue 10")}


@pytest.mark.parametrize(
    "template",
    [
        rss("One", head="<lastBuildDate>NOW</lastBuildDate><pubDate>NOW</pubDate>"),
        rss("One", head="<dc:date>\n<![CDATA[NOW]]></dc:date>"),
        rss(head=f"{ITEM}<pubDate>NOW</pubDate>{ITEM}<lastBuildDate>NOW</lastBuildDate>"),
        rss(head="<description><![CDATA[<item>]]></description><pubDate>NOW</pubDate>"),
        atom("One", head='<updated xmlns="http://www.w3.org/2005/Atom">NOW</updated>'),
        f"<!-- made at NOW -->{rss('One')}<!-- cached at NOW -->",
    ],
)
def test_the_feeds_own_timestamps_do_not_count(template):
    assert len(digests(template)) == 1


def test_a_comment_that_only_cached_copies_have_does_not_count():
    body = rss("One").encode()
    assert feed_digest(body + b"\n<!-- cached -->\n") == feed_digest(body)


@pytest.mark.parametrize(
    "template",
    [
        rss("<title>NOW</title>"),
        rss("<pubDate>NOW</pubDate>"),
        atom("<updated>NOW</updated>"),
        "<a:feed><a:entry\n id='1'><a:updated>NOW</a:updated></a:entry></a:feed>",
        "<rdf:RDF><channel/><item rdf:about='1'><dc:date>NOW</dc:date></item></rdf:RDF>",
        rss("<description><![CDATA[</item>]]></description><pubDate>NOW</pubDate>"),
        rss("<!-- </item> --><pubDate>NOW</pubDate>"),
        rss("<item></item><item/></entry><pubDate>NOW</pubDate>"),
        rss("<title>NOW</title>", head="<lastBuildDate/><pubDate>never closed"),
        rss("<title>NOW</title>", head="<!-- never closed"),
        '{"items": [{"content_html": "<!-- NOW -->"}]}',
    ],
)
def test_any_change_in_an_entry_counts(template):
    assert len(digests(template)) == 2
