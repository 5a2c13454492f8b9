import pytest

from tests.collection.extraction.feeds.samples import only_entry, read, rss, titles

DECLARATION = '<?xml version="1.0" encoding="{}"?>'


@pytest.mark.parametrize(
    ("prolog", "charset", "content_type"),
    [
        (DECLARATION.format("koi8-r"), "koi8-r", "text/xml"),
        ('\n <?xml version="1.0"\n encoding="koi8-r"?>', "koi8-r", "text/html"),
        (DECLARATION.format("koi8-r"), "koi8-r", "text/xml; charset=utf-8"),
        (DECLARATION.format("utf-8"), "utf-8", "text/xml; charset=iso-8859-1"),
        (DECLARATION.format("koi8-r"), "utf-8-sig", "text/xml; charset=iso-8859-1"),
        (DECLARATION.format("utf-16"), "utf-8", ""),
        ("", "windows-1251", "application/rss+xml; charset=windows-1251"),
        ("", "utf-8", "text/html; charset=utf-8; charset=UTF-8"),
        ("", "utf-16", ""),
    ],
)
def test_the_mark_then_the_declaration_then_the_header_name_the_charset(
    prolog, charset, content_type
):
    feed = read((prolog + rss("<title>Новости</title>")).encode(charset), content_type)
    assert (titles(feed), feed.warning) == (["Новости"], "")


@pytest.mark.parametrize(
    ("label", "charset", "title"),
    [
        ("Shift_JIS", "cp932", "①新着"),
        ("EUC-KR", "cp949", "똠방각하"),
        ("windows-874", "cp874", "ข่าว"),
    ],
)
def test_a_label_means_what_it_means_to_a_browser(label, charset, title):
    body = DECLARATION.format(label) + rss(f"<title>{title}</title>")
    assert only_entry(body.encode(charset)).title == title


@pytest.mark.parametrize(
    "body",
    [
        DECLARATION.format("utf-8") + rss("<title>It’s</title>", "<title>It@s</title>"),
        '{"version": "jsonfeed.org", "items": [{"title": "It’s"}, {"title": "It@s"}]}',
    ],
)
def test_a_stray_byte_spoils_only_itself(body):
    feed = read(body.encode().replace(b"@", b"\x92"), "")
    assert titles(feed) == ["It’s", "It\ufffds"]
    assert "charset" in feed.warning


def test_undeclared_latin_1_is_read():
    assert only_entry(rss("<title>Café ’24</title>").encode("cp1252")).title == "Café ’24"


def test_a_windows_code_in_a_reference_is_the_character_that_was_meant():
    assert only_entry(rss("<title>It&#146;s</title>")).title == "It’s"


def test_a_charset_named_inside_an_entry_is_not_the_feeds():
    quoted = '<description><![CDATA[<meta charset="koi8-r">]]></description>'
    body = '<?xml version="1.0"?>' + rss(f"<title>Café</title>{quoted}")
    assert only_entry(body, "text/xml; charset=utf-8").title == "Café"
