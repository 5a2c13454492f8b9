"""Which entries are one article, and which are several."""

import pytest

from collection.models import ScraperSetting
from processing.models import Article
from processing.models.url_hash import UrlHash
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import feed, item, page

HOME = "https://notes.example"


def entry(path, title, text="", **tags):
    return item(path if "//" in path or not path else HOME + path, title, text, **tags)


def day(number):
    return f"{number:02} Jan 2026 10:00:00 GMT"


A, B, C = (entry("/", name, f"Of {name}", guid=name) for name in "ABC")

# Each case: what the feed lists at each poll, and the titles stored in the end.
CASES = {
    "an edited title and guid": (
        [[entry("/p", "Old", "Text", guid="p#0")], [entry("/p", "New", "Text", guid="p#3")]],
        ["Old"],
    ),
    "both revisions at once": (
        [[entry("/p", "Old", "Text", guid="p#0"), entry("/p", "New", "Text", guid="p#3")]],
        ["Old"],
    ),
    "an edited title and text": (
        [[entry("/p", "Old", "One", guid="p")], [entry("/p", "New", "Two", guid="p")]],
        ["Old"],
    ),
    "an entry listed twice": ([[A, A]], ["A"]),
    "one guid for all": ([[entry(f"/{n}", n, guid="same") for n in "ABC"]], ["A", "B", "C"]),
    "one link for all, and only dates and titles": (
        [[entry("/", name, pubDate=day(n)) for n, name in enumerate("ABC", 1)]],
        ["A", "B", "C"],
    ),
    "episodes that come and go under one link": ([[A], [B, A], [C, B], [C]], ["A", "B", "C"]),
    "one at a time, with guid, title and text all new": ([[A], [B], [A], [C]], ["A", "B", "C"]),
    "an edit under a shared link": ([[A, B], [entry("/", "A!", "Of A!", guid="A"), B]], ["A", "B"]),
    "one title every day": (
        [
            [entry("/", "Weather", text) for text in pair]
            for pair in [("Rain", "Sun"), ("Sun", "Fog")]
        ],
        ["Weather"] * 3,
    ),
    "one title every day, one at a time and with no link": (
        [[entry("", "Status", text, pubDate=day(n))] for n, text in enumerate(["Up", "Down"], 1)],
        ["Status"] * 2,
    ),
    "episodes with one description": (
        [[entry("/", name, "A show.", guid=f"{HOME}/#{n}") for n, name in enumerate("AB")]],
        ["A", "B"],
    ),
    "release notes at once": ([[entry("/n#v1", "v1"), entry("/n#v2", "v2")]], ["v1", "v2"]),
    "release notes in turn": ([[entry("/n#v1", "v1")], [entry("/n#v2", "v2")]], ["v1", "v2"]),
    "a fragment that only tracks": ([[entry("/p#atom", "P")], [entry("/p", "P", "Now")]], ["P"]),
    "ids that differ by case": ([[entry("/Mw", "One"), entry("/MW", "Two")]], ["One", "Two"]),
    "tracking parameters": ([[entry("/a?utm_source=rss", "A")], [entry("/a", "A")]], ["A"]),
    "parameters that matter": ([[entry("/?p=1", "One"), entry("/?p=2", "Two")]], ["One", "Two"]),
    "a scheme and host that flip": (
        [[entry(f"{at}notes.example/p", "P")] for at in ("http://", "https://", "https://www.")],
        ["P"],
    ),
    "no link and no title": (
        [[entry("", "", "First thought")], [entry("", "", t) for t in ("Next", "First thought")]],
        ["First thought", "Next"],
    ),
    "versions of a paper": (
        [
            [entry("http://arxiv.org/abs/2613.00001v1", "Draft", "One", guid="v1")],
            [entry("https://arxiv.org/pdf/2613.00001v2", "Final", "Two", guid="v2")],
        ],
        ["Draft"],
    ),
}


@pytest.mark.parametrize(("polls", "stored"), CASES.values(), ids=CASES)
def test_entries_are_stored_once_each(site, polls, stored):
    SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    for entries in polls:
        site["/feed"] = feed(*entries)
        run()
    assert titles() == stored

    ScraperSetting.objects.update(cursor={})  # so that the last poll is listed again
    assert "new" not in run()


def test_another_source_arrives_at_the_same_keys(site):
    site["/one"] = feed(A)
    SourceFactory(url=site.url("/one"), fetch_full_text=False)
    run()
    site["/one"] = feed(B, A)
    run()
    site["/two"], site["/three"] = feed(A, C, B), feed(B)
    for path in ("/two", "/three"):
        SourceFactory(url=site.url(path), fetch_full_text=False)
    run()

    assert titles() == ["A", "B", "C"]
    assert Article.objects.get(title="A").url_hash == UrlHash.from_url(HOME).value


@pytest.mark.parametrize(
    ("one", "two", "stored"),
    [
        (
            [entry("/", n, guid=n[1]) for n in ("A1", "A2")],
            [entry("/", n, guid=n[1]) for n in ("B1", "B2")],
            4,
        ),
        (
            [A, entry("/", "Trailer", "Ours", guid="t")],
            [B, entry("/", "Trailer", "Theirs", guid="u")],
            4,
        ),
        (
            [entry("/café au lait", "Ours")],
            [entry("http://notes.example/caf%C3%A9%20au%20lait", "Theirs")],
            1,
        ),
    ],
    ids=["the same guids", "the same title", "one link spelled two ways"],
)
def test_two_sources_under_one_link(site, one, two, stored):
    site["/one"], site["/two"] = feed(*one), feed(*two)
    for path in ("/one", "/two"):
        SourceFactory(url=site.url(path), fetch_full_text=False)
    assert run()["new"] == stored


def test_a_shared_page_is_not_fetched_but_pages_that_differ_by_case_are(site):
    site["/Mw"], site["/MW"] = page("One"), page("Two")
    links = {"/Mw": "One", "/MW": "Two", "/notes#1": "Three", "/notes#2": "Four"}
    site["/feed"] = feed(*(item(site.url(path), name, "Listed") for path, name in links.items()))
    SourceFactory(url=site.url("/feed"))
    run()

    assert {a.url: a.metadata["text_source"] for a in Article.objects.all()} == {
        site.url(path): "feed" if "#" in path else "page" for path in links
    }
    assert not site.hits("/notes")
