import json
from xml.etree import ElementTree

import pytest

from collection.models import ARXIV_API, ScraperSetting
from collection.sources.transfer import files
from collection.sources.transfer.fields import values_of
from collection.sources.transfer.files import export_sources, read_sources
from collection.sources.transfer.plan import RowAction
from collection.sources.transfer.rows import MOST_ROWS, UnreadableFileError
from processing.models import Topic
from tests.factories import SourceFactory, TopicFactory

FEED = "https://notes.example/feed"
CLEAN = f'source,url,enabled,keywords,interval_minutes\nCafé,{FEED},false,"oats, rye",1440\n'


def stored(*fields):
    return list(ScraperSetting.objects.order_by("pk").values_list(*fields))


def everything():
    return {source.source: values_of(source) for source in ScraperSetting.objects.all()}


@pytest.fixture
def varied(db):
    topic = TopicFactory(name='Fields & "furrows", <wet>')
    SourceFactory(source="=Notes", url="https://me:hunter2@notes.example/feed", keywords=None)
    SourceFactory(source="Same feed", url=FEED, keywords=[], topic=topic, interval_minutes=None)
    SourceFactory(source="Excluding", keywords=["-sponsored", "twin*"], fetch_full_text=False)
    SourceFactory(source="# Odd", keywords=["oats, rye", "[x]", "null"], enabled=False)
    SourceFactory(
        source="麦 Blog",
        source_type="blog",
        use_browser=True,
        path_prefix="/news/",
        url="https://blog.example/?a=1&copy=2",
        selectors={"links": 'h2 > a[rel="post"], h3 a'},
        prompt_override='First line; "quoted"\n\n\tSecond line &amp; more\n',
    )
    papers = {"source_type": "arxiv", "fetch_pdf": True, "pdf_if_relevant": True}
    SourceFactory(url=ARXIV_API, arxiv_query='cat:cs.AI AND ti:"digital twin"', **papers)
    SourceFactory(url=f"{ARXIV_API}?search_query=cat:cs.CL", interval_minutes=60, **papers)


@pytest.mark.parametrize("name", files.FORMATS)
def test_an_export_gives_the_same_sources_and_no_secret(load, varied, name):
    before, exported = everything(), export_sources(ScraperSetting.objects.all(), name)
    assert "hunter2" not in exported
    assert "Authorization" not in exported
    assert not load(exported).changes_anything

    ScraperSetting.objects.all().delete()
    Topic.objects.all().delete()
    assert load(exported).notices == []
    assert everything() == before


@pytest.mark.parametrize("name", files.FORMATS)
def test_a_prompt_from_a_browser_is_not_a_change(load, name):
    SourceFactory(prompt_override="One\r\nTwo")
    assert not load(export_sources(ScraperSetting.objects.all(), name)).changes_anything


def test_other_readers_get_the_feeds_and_spreadsheets_no_formula(varied):
    root = ElementTree.fromstring(export_sources(ScraperSetting.objects.all(), "opml"))
    assert len(root.findall(".//outline[@xmlUrl]")) == 4
    assert root.find("body/outline/outline").get("text") == "Same feed"
    assert '"\'=Notes"' in export_sources(ScraperSetting.objects.all(), "csv")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("windows-1252"),
        CLEAN.replace("\n", "\r"),
        f"sep=;\r\nSource;URL;Enabled;Keywords;Interval minutes\r\n"
        f"Café;{FEED};FALSE;oats, rye;1.440",
        f"Our sources,,\n,,\n\n{CLEAN}\n,,,,\n# the end",
        f"Name\tAddress\tenabled\tkeywords\tinterval-minutes\t\n"
        f" Café \t{FEED} \tNo\toats; rye\t1440,0\t",
        CLEAN.encode("utf-16"),
        CLEAN.replace("1440", "1.440E+03"),
    ],
)
def test_csv_as_spreadsheets_save_it(load, content):
    assert load(content).summary == "1 created, 0 updated, 0 skipped, 0 refused"
    assert stored("source", "url", "enabled", "keywords", "interval_minutes") == [
        ("Café", FEED, False, ["oats", "rye"], 1440)
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        f"Feed,URL\nNotes,{FEED}",
        f"Title,Link,RSS\nNotes,https://notes.example/,{FEED}",
        f"Name,Website,RSS URL\nNotes,https://notes.example/,{FEED}",
        f"Title,Link,RSS\nNotes,https://a.example/,{FEED}" + "\nB,https://b.example/,none" * 3,
        f"Name,RSS Feed\nNotes,{FEED}",
        f"Feed name;RSS?;Link\nNotes;yes;{FEED}",
        json.dumps([{"title": "Notes", "link": "https://notes.example/", "feedUrl": FEED}]),
    ],
)
def test_the_obvious_column_holds_the_addresses(load, sheet):
    load(sheet)
    assert stored("source", "url") == [("Notes", FEED)]


def test_a_column_of_addresses_that_is_passed_over_is_named(load):
    [notice] = load(f"Link,RSS\nhttps://notes.example/,{FEED}").notices
    assert notice == "The addresses are taken from “RSS”, and not from “Link”."


def test_json_may_have_comments_and_trailing_commas(load):
    load(f"""```json
        // Mine
        [{{"url": "{FEED}", /* the name */ "source": "A // B, ]",}}, # the last
        ]\n```""")
    assert stored("source", "url") == [("A // B, ]", FEED)]


def test_a_file_that_is_not_utf_8_is_windows_1252_with_a_warning(load):
    assert "not UTF-8" in load(f"name,url\nnaïve £5,{FEED}".encode("windows-1252")).notices[0]
    assert stored("source") == [("naïve £5",)]


def test_json_carries_the_topics_settings(load):
    settings = {
        "description": "Crops",
        "keywords": ["oat*"],
        "prompt": "Be\nbrief.",
        "search": "oats",
    }
    SourceFactory.create_batch(2, topic=TopicFactory(name="Farm", **settings))
    exported = export_sources(ScraperSetting.objects.all(), "json")
    Topic.objects.update(keywords=["rye"])
    plan = load(exported)
    assert plan.steps[0].reason == "It changes the keywords of the topic “Farm”."
    assert plan.summary == "0 created, 1 updated, 1 skipped, 0 refused"
    assert Topic.objects.values(*settings).get() == settings

    ScraperSetting.objects.all().delete()
    Topic.objects.all().delete()
    load(exported)
    assert Topic.objects.values(*settings).get() == settings


def test_an_empty_cell_is_not_given_and_null_clears(load):
    SourceFactory(source="Notes", keywords=["oats"], topic=TopicFactory())
    load("source,keywords,topic,interval_minutes\nNotes,,null,\n")
    assert stored("keywords", "topic", "interval_minutes") == [(["oats"], None, 60)]


def test_damaged_csv_rows_are_named_as_a_spreadsheet_numbers_them(load):
    plan = load(f'url,keywords,Colour\n\n{FEED}/1,oats,rye,barley\n{FEED}/2\n{FEED}/3,"oats\n')
    assert [step.place for step in plan.to(RowAction.REFUSE)] == ["Row 3", "Row 5"]
    assert "Unknown columns are left out: “Colour”" in plan.notices[0]
    assert stored("url") == [(f"{FEED}/2",)]


def test_opml_as_readers_really_write_it(load):
    plan = load("""<?xml version="1.0"?><opml version="1.0"><head><title/></head><body>
        <outline text="Outer"><outline text="Inner">
          <outline text="Q&A &amp; more" xmlUrl="https://a.example/?a=1&copy=2&amp;b=3"/></outline>
          <outline title='Notes' XMLURL='feed://b.example/rss'></outline>
          <outline text="A "quoted" title" description="By <a href="/about" rel="me">C</a>."
            xmlUrl="https://c.example/rss" />
          <outline text="A reminder"/><!-- <outline xmlUrl="https://hidden.example/"/> -->
        </outline>
        <outline text="Empty"></outline>
        <outline text="Notes" category="/Farm/Crops,/Daily" xmlUrl="https://d.example/rss"/>
        <outline text="Local" xmlUrl="file:///feed.xml"/>
        </body></opml>""")
    assert stored("source", "url", "topic__name") == [
        ("Q&A & more", "https://a.example/?a=1&copy=2&b=3", "Inner"),
        ("Notes", "http://b.example/rss", "Outer"),
        ('A "quoted" title', "https://c.example/rss", "Outer"),
        ("Notes (2)", "https://d.example/rss", "Crops"),
    ]
    assert [(step.place, step.name) for step in plan.to(RowAction.SKIP)] == [
        ("Line 7", "A reminder"),
        ("Line 9", "Empty"),
    ]
    assert [step.name for step in plan.to(RowAction.REFUSE)] == ["Local"]


def test_opml_leaves_an_editors_choices_alone(load):
    SourceFactory(source="Notes", url=FEED)
    load(f"""<opml><outline text="Farm"><outline text="Renamed" xmlUrl="{FEED}"/>
        <outline text="Notes" xmlUrl="{FEED}/2"/></outline></opml>""")
    assert stored("source", "topic__name") == [("Notes", None), ("Notes (2)", "Farm")]


def test_deep_folders_lose_no_feed_and_a_cut_off_address_is_not_taken(load):
    folders = '<outline text="Deep">' * 5000
    plan = load(f'<opml>{folders}<outline xmlUrl="{FEED}"/><outline xmlUrl="https://cut.exa')
    assert stored("url", "topic__name") == [(FEED, "Deep")]
    assert "cut off" in plan.notices[0]


def test_opml_is_read_in_its_declared_charset(load):
    text = f"""<?xml version="1.0" encoding="koi8-r"?>
        <opml><outline text="Поле" xmlUrl="{FEED}"/></opml>"""
    assert load(text.encode("koi8-r")).notices == []
    assert stored("source") == [("Поле",)]


def test_a_list_of_addresses(load):
    plan = load(f"# Mine\n{FEED}  # weekly\n\nb.example/0,1.xml\narxiv:ti:digital twin\n{FEED} x\n")
    assert stored("url", "arxiv_query") == [
        (FEED, ""),
        ("https://b.example/0,1.xml", ""),
        (ARXIV_API, "ti:digital twin"),
    ]
    assert [step.place for step in plan.to(RowAction.REFUSE)] == ["Line 6"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"PK\x03\x04\x00\x00\x08", "not text"),
        (b"<rss><channel/></rss>", "not OPML"),
        (b'/* mine,\n*/ [{"url": "https://a.example/" "x"}]', "line 2, column 34"),
        (b'[{"url": "https://a.example/", "url": "https://b.example/"}]', "“url” twice"),
        (b"Name,Website\nNotes,https://a.example/", "addresses under “Website”"),
        (b"[" * 100_000, "nested too deeply"),
        (b"https://a.example/feed,Notes\nhttps://b.example/feed,Other", "no header"),
        (b"url,address\na.example,b.example", "2 columns for url: “url”, “address”"),
        (b"#" * (files.MOST_BYTES + 1), "larger than 10 MB"),
        (json.dumps(["a.example"] * (MOST_ROWS + 1)).encode(), "more than 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_sources(content)
