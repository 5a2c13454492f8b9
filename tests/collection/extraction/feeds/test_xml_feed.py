from datetime import UTC, datetime

import pytest

from collection.extraction.results import Entry, ParsedFeed
from tests.collection.extraction.feeds.samples import atom, only_entry, read, rss, titles

MARCH_5 = datetime(2024, 3, 5, 10, tzinfo=UTC)
XHTML = '<div xmlns="http://www.w3.org/1999/xhtml">{}</div>'


def test_rss_2_gives_every_field():
    item = """<title>First</title><link>https://site.example/1?utm_source=rss#top</link>
        <guid isPermaLink="false">post-1</guid><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>
        <dc:creator>A. Author</dc:creator><description>In &lt;b&gt;short&lt;/b&gt;.</description>
        <content:encoded><![CDATA[<p>At some length.</p><p>And more.</p>]]></content:encoded>"""
    entry = Entry(
        url="https://site.example/1?utm_source=rss#top",
        title="First",
        guid="post-1",
        summary="In short.",
        text="At some length.\n\nAnd more.",
        published_at=MARCH_5,
        authors=("A. Author",),
    )
    feed = read(rss(item, head="<title>Desk</title><link>/</link>"))
    assert feed == ParsedFeed("Desk", "https://site.example/", (entry,))


def test_rss_1_items_stand_beside_the_channel():
    body = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/">
        <channel><title>Desk</title></channel><image><title>Logo</title></image>
        <item rdf:about="urn:1"><title>One</title><link>/1</link>
        <d:date>2024-03-05T10:00:00Z</d:date></item></rdf:RDF>"""
    entry = Entry("https://site.example/1", "One", "urn:1", published_at=MARCH_5)
    assert read(body) == ParsedFeed("Desk", "", (entry,))


def test_atom_prefers_the_page_link_and_the_first_publication():
    entry = only_entry(
        atom("""<title>One</title><link rel="replies" href="/comments"/>
        <link type="application/pdf" href="/1.pdf"/><link href="/1"/>
        <updated>2025-01-01T00:00:00Z</updated><published>2024-03-05T10:00:00Z</published>""")
    )
    assert (entry.url, entry.published_at) == ("https://site.example/1", MARCH_5)


def test_repeated_entries_are_all_kept_in_order():
    items = [f"<title>{title}</title><link>/</link><guid>same</guid>" for title in "BAB"]
    assert titles(read(rss(*items))) == ["B", "A", "B"]


def test_a_relative_link_follows_xml_base_and_then_the_feeds_address():
    body = atom('<link href="post"/>', '<link href="post"/>')
    feed = read(body.replace("<entry>", '<entry xml:base="2013/">', 1))
    assert [entry.url for entry in feed.entries] == [
        "https://site.example/blog/2013/post",
        "https://site.example/blog/post",
    ]


def test_an_empty_href_does_not_become_the_base():
    assert only_entry(atom('<id>https://site.example/?p=1</id><link href=""/>')).url == ""


@pytest.mark.parametrize(
    ("item", "url"),
    [
        ("<guid>post-17</guid>", ""),
        ('<guid isPermaLink="false">https://site.example/17</guid>', ""),
        ("<link></link><guid>https://site.example/17</guid>", "https://site.example/17"),
        ("<guid>https://site.example/17</guid><link>/post</link>", "https://site.example/post"),
    ],
)
def test_only_a_permalink_guid_stands_in_for_a_missing_link(item, url):
    assert only_entry(rss(item)).url == url


@pytest.mark.parametrize("link", ["javascript:alert(1)", "file:///notes.txt", "http://[broken"])
def test_a_link_that_is_no_web_address_is_dropped(link):
    entry = only_entry(rss(f"<title>Kept</title><link>{link}</link>"))
    assert (entry.title, entry.url) == ("Kept", "")


@pytest.mark.parametrize(
    ("item", "is_media"),
    [
        ("<link>/show.MP3?from=feed</link>", True),
        ('<link>/play/1</link><enclosure url="/play/1" type="audio/mpeg"/>', True),
        ('<link>/notes/1</link><enclosure url="/play/1.mp3" type="audio/mpeg"/>', False),
        ("<link>/report.pdf</link>", False),
    ],
)
def test_media_is_judged_by_the_link_itself(item, is_media):
    assert only_entry(rss(item)).is_media is is_media


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("<title>A ban for &lt;16s now</title>", "A ban for <16s now"),
        ("<title>Vec&lt;T&gt; &amp;#8211; a tour</title>", "Vec<T> – a tour"),
        ("<title>The &lt;b&gt; and &lt;i&gt; tags</title>", "The <b> and <i> tags"),
        ("<title><![CDATA[R&D at <em>AT&amp;T</em>]]></title>", "R&D at AT&T"),
        ('<title type="html">The &amp;lt;p&amp;gt;\n tag</title>', "The <p> tag"),
        (
            f'<title type="xhtml">{XHTML.format("See <a>this</a> &amp; 1 &lt; 2")}</title>',
            "See this & 1 < 2",
        ),
        ("<media:title>Caption</media:title><title>Own</title>", "Own"),
        ("<media:title>Caption</media:title>", "Caption"),
    ],
)
def test_a_title_is_whole_and_plain(written, title):
    assert only_entry(atom(written)).title == title


def test_an_untitled_entry_is_titled_from_its_first_words():
    entry = only_entry(rss(f"<description>&lt;p&gt;{'many words ' * 30}&lt;/p&gt;</description>"))
    assert entry.title == "many words " * 6 + "many words…"


def test_an_entry_with_no_words_is_titled_by_its_link_or_guid():
    feed = read(rss("<link>/1</link>", "<guid>post-2</guid>"))
    assert titles(feed) == ["https://site.example/1", "post-2"]


def test_without_a_description_the_summary_is_the_start_of_the_text():
    entry = only_entry(atom(f"<content>{'word ' * 300}</content>"))
    assert entry.text == ("word " * 300).strip()
    assert entry.summary == ("word " * 100).strip() + "…"


def test_a_description_with_no_tags_keeps_its_lines_and_its_formulas():
    entry = only_entry(rss("<description>If $a&lt;b$ and $c&gt;d$:\n\n  done</description>"))
    assert entry.text == "If $a<b$ and $c>d$:\n\ndone"


def test_a_videos_description_is_the_text_when_there_is_no_other():
    group = "<media:group><media:description>About the film</media:description></media:group>"
    assert only_entry(atom(f"<title>Film</title>{group}")).text == "About the film"


def test_html_named_like_a_feed_element_stays_in_the_text():
    html = XHTML.format("<details><summary>Before</summary></details><p>After</p>")
    entry = only_entry(atom(f'<summary type="xhtml">{html}</summary><title>Own</title>'))
    assert (entry.title, entry.text.split()) == ("Own", ["Before", "After"])


def test_elements_inside_an_entry_do_not_stand_in_for_its_own():
    inner = "<title>Other</title><link>/other</link>"
    item = f"<source>{inner}</source><related>{inner}</related><item/><title>Own</title>"
    assert only_entry(rss(item)) == Entry("", "Own")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024/3/5 10:00:00", MARCH_5),
        ("Di, 05 Mär 2024 12:00 CEST", MARCH_5),
        ("Tue, 05 Mar 2024 10:00:00 IST", None),
    ],
)
def test_a_date_that_feedparser_misreads_is_right_or_absent(written, expected):
    assert only_entry(rss(f"<pubDate>{written}</pubDate>")).published_at == expected


def test_authors_are_names_without_addresses_or_repeats():
    item = """<author>a@site.example (A. Author)</author><dc:creator>A. Author</dc:creator>
        <author>desk@site.example</author><author>B. Author &lt;b@site.example&gt;</author>"""
    assert only_entry(rss(item)).authors == ("A. Author", "B. Author")


def test_an_atom_entry_without_an_author_has_the_feeds():
    author = "<author><name>{}</name><uri>/about</uri></author>".format
    feed = read(atom("<title>One</title>", author("A. Author"), head=author("Sample Desk")))
    assert [entry.authors for entry in feed.entries] == [("Sample Desk",), ("A. Author",)]


def test_a_huge_inline_image_leaves_only_the_words():
    html = f'<p>Look:</p><img src="data:image/png;base64,{"A" * 2_000_000}">'
    feed = read(rss(f"<description><![CDATA[{html}]]></description>", "<title>Next</title>"))
    assert titles(feed) == ["Look:", "Next"]


def test_one_absurdly_nested_entry_keeps_its_words_and_spares_the_feed():
    html = "<div>" * 20_000 + "Deep</div>"
    feed = read(rss(f"<description><![CDATA[{html}]]></description>", "<title>Next</title>"))
    assert titles(feed) == ["Deep", "Next"]


@pytest.mark.parametrize(
    "field",
    [
        '<content type="text">{}</content>',
        "<summary>{}</summary>",
        '<media:description type="plain">{}</media:description>',
    ],
)
def test_plain_text_keeps_words_that_look_like_tags(field):
    written = "Put &lt;name&gt;Ann&lt;/name&gt; after &lt;br&gt;."
    assert only_entry(atom(field.format(written))).text == "Put <name>Ann</name> after <br>."


def test_a_plain_title_keeps_words_that_look_like_tags():
    entry = only_entry(atom('<title type="text">Why &lt;b&gt;…&lt;/b&gt; is back</title>'))
    assert entry.title == "Why <b>…</b> is back"


def test_html_that_forgot_its_type_is_still_html():
    assert only_entry(atom("<content>&lt;p&gt;One&lt;/p&gt;</content>")).text == "One"


@pytest.mark.parametrize(
    "link",
    [
        '<link rel="http://www.iana.org/assignments/relation/alternate" href="/1"/>',
        '<id>urn:1</id><content type="text/html" src="/1"/>',
    ],
)
def test_atom_has_other_ways_to_give_the_link(link):
    assert only_entry(atom(link)).url == "https://site.example/1"


def test_a_copied_entry_has_the_author_of_its_source():
    author = "<author><name>{}</name></author>".format
    body = atom(f"<title>One</title><source>{author('A. Author')}</source>", head=author("Planet"))
    assert only_entry(body).authors == ("A. Author",)


@pytest.mark.parametrize("wrapper", ["{}", "<media:group>{}</media:group>"])
def test_a_description_inside_media_content_stands_in_for_missing_text(wrapper):
    inner = "<media:content><media:description>About the film</media:description></media:content>"
    media = wrapper.format(inner)
    assert only_entry(rss(media)).text == "About the film"
    assert only_entry(rss(f"{media}<content:encoded>Own</content:encoded>")).summary == "Own"


def test_an_absurd_author_is_dropped_and_a_long_list_is_split():
    names = tuple(f"Author{number}, A. B." for number in range(600))
    credits = ("x" * 1_000_000, ", ".join(names))
    entry = only_entry(rss("".join(f"<dc:creator>{credit}</dc:creator>" for credit in credits)))
    assert entry.authors == names[:500]


@pytest.mark.parametrize("rel", ["next", "prev-archive"])
def test_a_feed_names_its_older_page(rel):
    link = f'<a:link xmlns:a="http://www.w3.org/2005/Atom" rel="{rel}" href="?paged=2"/>'
    assert read(rss(head=link)).next_page == "https://site.example/blog/feed?paged=2"


@pytest.mark.parametrize(
    ("item", "original"),
    [
        ("<link>https://proxy.example/~r/1</link><feedburner:origLink>{}</feedburner:origLink>", 1),
        ("<link>https://alerts.example/url?sa=t&amp;url={}&amp;ct=ga</link>", 1),
        ("<link>https://alerts.example/l.php?u=https%3A%2F%2Fpress.example%2F1</link>", 1),
        ("<link>https://checker.example/report?url={}</link>", 0),
        ("<link>{0}</link><feedburner:origLink>{0}</feedburner:origLink>", 0),
        ("<link>/1</link><feedburner:origLink>javascript:go()</feedburner:origLink>", 0),
    ],
)
def test_the_original_link_is_told_from_a_redirect(item, original):
    url = "https://press.example/1"
    assert only_entry(rss(item.format(url))).original_url == (url if original else "")
