import tracemalloc

import pytest

from collection.extraction.documents import UnreadableError
from tests.collection.extraction.feeds.samples import atom, only_entry, read, rss, titles

NEXT = "<title>Next</title><link>/next</link>"


@pytest.mark.parametrize(
    ("prolog", "charset", "content_type"),
    [
        ('<?xml version="1.0" encoding="koi8-r"?>', "koi8-r", "text/xml"),
        ('\n <?xml version="1.0"\n encoding="koi8-r"?>', "koi8-r", "text/html"),
        ('<?xml version="1.0" encoding="koi8-r"?>', "koi8-r", "text/xml; charset=utf-8"),
        ("", "windows-1251", "application/rss+xml; charset=windows-1251"),
        ("", "utf-8", "text/xml; charset=iso-8859-1"),
        ("", "utf-8", "text/html; charset=utf-8; charset=UTF-8"),
        ("", "utf-8-sig", "application/octet-stream"),
        ("", "utf-16", ""),
    ],
)
def test_the_charset_may_be_declared_anywhere_under_any_type(prolog, charset, content_type):
    feed = read((prolog + rss("<title>Новости</title>")).encode(charset), content_type)
    assert (titles(feed), feed.warning) == (["Новости"], "")


def test_undeclared_latin_1_is_read_with_a_warning():
    feed = read(rss("<title>Café ’24</title>").encode("cp1252"))
    assert titles(feed) == ["Café ’24"]
    assert "charset" in feed.warning


def test_an_encoding_attribute_in_a_one_line_feed_is_not_its_charset():
    formula = '<![CDATA[<math><annotation encoding="koi8-r">x</annotation></math><?end?>]]>'
    body = '<?xml version="1.0"?>' + rss(f"<title>Café</title><description>{formula}</description>")
    assert only_entry(body).title == "Café"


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


def test_absurd_nesting_is_refused():
    with pytest.raises(UnreadableError, match="nested more than 100 deep"):
        read(rss("<a>" * 1000 + "</a>" * 1000))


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
