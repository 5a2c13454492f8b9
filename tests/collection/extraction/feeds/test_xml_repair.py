import tracemalloc

import pytest

from tests.collection.extraction.feeds.samples import atom, only_entry, read, rss, titles

NEXT = "<title>Next</title><link>/next</link>"


@pytest.mark.parametrize(
    ("item", "title"),
    [
        ("<title>One&nbsp;&mdash; two</title>", "One — two"),
        ("<title>R&D for <16s</title>", "R&D for <16s"),
        ("<title>Glad &#55357;&#56832;</title>", "Glad 😀"),
        ("<title>Half&#xD800; and none&#0;</title>", "Half and none"),
        ("<title>Beyond &#99999999999;</title>", "Beyond \ufffd"),
        ("<title>N\0U\x0bL</title>", "NUL"),
        ("<description>Two<br>lines<p></description><title>Tags</title>", "Tags"),
        ('<enclosure url="/1.mp3"><thumb src=1><title>Unclosed</title>', "Unclosed"),
        ("<title>Stray</title></p></source>", "Stray"),
        ("<title>Comment</title><description><!-- left open</description>", "Comment"),
        ("<title><![CDATA[Section</title>", "Section"),
    ],
)
def test_a_small_xml_error_gives_every_entry_and_a_warning(item, title):
    feed = read(rss(item, NEXT))
    assert titles(feed) == [title, "Next"]
    assert "XML error" in feed.warning


def test_an_error_in_one_entry_does_not_change_how_another_is_read():
    item = """<title>1 &lt; 2 &amp;amp; "3"</title><link>/?a=1&amp;copy=2</link><guid>a&amp;b</guid>
        <description><![CDATA[<p>It's &lt;b&gt;</p>]]></description><author>A. Author</author>"""
    assert read(rss(item, "<title>Broken</title><p>")).entries[0] == only_entry(rss(item))


def test_a_missing_end_tag_does_not_merge_two_entries():
    body = rss("<title>One</title>", NEXT).replace("</item>", "", 1)
    assert titles(read(body)) == ["One", "Next"]


def test_an_unclosed_feed_title_does_not_swallow_the_entries():
    assert titles(read(rss("<title>One</title>", NEXT, head="<title>Desk"))) == ["One", "Next"]


def test_a_long_broken_feed_is_read_to_its_end():
    long = f"<title>Long</title><description>{'word ' * 120_000}<br></description>"
    assert titles(read(rss(long, long, long, NEXT))) == ["Long", "Long", "Long", "Next"]


def test_a_bare_ampersand_in_a_link_is_not_an_entity():
    assert only_entry(rss("<link>/?a=1&copy=3</link>")).url == "https://site.example/?a=1&copy=3"


def test_nul_is_removed_from_every_field():
    item = "<link>/a\0</link><guid>g\0</guid><author>A\0</author><description>d\0</description>"
    entry = only_entry(rss(item))
    assert (entry.url[-2:], entry.guid, entry.authors, entry.text) == ("/a", "g", ("A",), "d")


def test_a_php_warning_around_the_feed_is_skipped():
    noise = "<br />\n<b>Warning</b>: headers already sent"
    feed = read(noise + rss(NEXT) + noise)
    assert titles(feed) == ["Next"]
    assert "XML error" in feed.warning


def test_a_feed_cut_off_midway_says_so_and_keeps_no_half_text():
    body = rss("<title>It’s one</title>", NEXT + "<description>Half é</description>").encode()
    feed = read(body[: body.index("é".encode()) + 1])
    assert [(entry.title, entry.text) for entry in feed.entries] == [("It’s one", ""), ("Next", "")]
    assert "cut off" in feed.warning


def test_an_entry_cut_off_before_its_link_waits_for_the_next_poll():
    body = rss("<title>One</title>", NEXT)
    assert titles(read(body[: body.index("/next")])) == ["One"]


def test_an_entity_bomb_is_left_unexpanded():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{levels}]>' + rss("<title>&e9;</title>")
    assert only_entry(body).title == "&e9;"


def test_an_external_entity_is_not_opened(tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    body = f'<!DOCTYPE feed [<!ENTITY x SYSTEM "{secret.as_uri()}">]>' + atom("<title>&x;</title>")
    assert only_entry(body).title == "&x;"


def test_absurd_nesting_keeps_the_words():
    deep = "<a>" * 5_000 + "Deep" + "</a>" * 5_000
    assert titles(read(rss(f"<description>{deep}</description>", NEXT))) == ["Deep", "Next"]


def test_a_broken_entry_keeps_all_its_fields():
    item = """<title>One</title><link>/1?a=1&amp;b=2</link><guid isPermaLink="false">1</guid>
        <pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate><dc:creator>A. Author</dc:creator>
        <description>Short</description>
        <content:encoded><![CDATA[<p>At length</p>]]></content:encoded>"""
    assert only_entry(rss(f"{item}<br>")) == only_entry(rss(item))


@pytest.mark.parametrize("link_end", ["</link>", ""])
def test_a_feed_wrapped_in_a_web_page_is_read(link_end):
    feed = rss(f"<title>One</title><link>/1{link_end}<description>Text</description>")
    entry = only_entry(f"<!DOCTYPE html><html><head></head><body>{feed}</body></html>", "text/html")
    assert (entry.title, entry.url, entry.text) == ("One", "https://site.example/1", "Text")


def test_a_large_feed_takes_a_few_times_its_size_in_memory():
    body = rss(*[f"<title>😀</title><transcript>{'word ' * 20_000}</transcript>"] * 60).encode()
    tracemalloc.start()
    try:
        feed = read(body)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert titles(feed) == ["😀"] * 60
    assert peak < 8 * len(body)
