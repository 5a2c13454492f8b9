import gzip
import tracemalloc
from datetime import UTC, datetime
from io import BytesIO

import pytest

from collection.extraction import sitemaps
from collection.extraction.documents import UnreadableError
from collection.extraction.results import SitemapEntry

SITE = "https://site.example"


def urlset(*entries):
    listed = "".join(f"<url>{entry}</url>" for entry in entries)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'


def stream(body):
    file = BytesIO(body.encode() if isinstance(body, str) else body)
    return sitemaps.read_sitemap(file, f"{SITE}/sitemap.xml")


def paths(body):
    return [entry.url.removeprefix(SITE) for entry in stream(body)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_entry_has_its_dates_and_title_but_not_those_of_its_pictures(pack):
    entry = f"""<image:image><image:loc>{SITE}/1.png</image:loc><image:title>Mill</image:title>
        </image:image><loc> {SITE}/1 </loc><lastmod>2024-03-06</lastmod><n:news><n:title>First
        post</n:title><n:publication_date>2024-03-05T11:00+01:00</n:publication_date></n:news>"""
    dates = datetime(2024, 3, 6, tzinfo=UTC), datetime(2024, 3, 5, 10, tzinfo=UTC)
    found = list(stream(pack(urlset(entry).encode())))
    assert found == [SitemapEntry(f"{SITE}/1", *dates, "First post")]


def test_an_index_lists_sitemaps():
    body = "<sitemapindex><sitemap><loc>/posts.xml</loc></sitemap></sitemapindex>"
    assert list(stream(body)) == [SitemapEntry(f"{SITE}/posts.xml", is_sitemap=True)]


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "body",
    [
        f"{SITE}/é?a=1&b=2\r\n\r\n {SITE}/2\nfile:///notes.txt",
        f"# Posts\n{SITE}/é?a=1&b=2\r{SITE}/2",
        '\n<?xml version="1.0" encoding="UTF-8"?>'
        + urlset("<loc>/é?a=1&b=2</loc>", "<loc>javascript:go()</loc>", "", "<loc>/2</loc>"),
        urlset("<loc><![CDATA[/é?a=1&b=2]]></loc>", "<loc>/2</loc>") + "<b>Warning</b>",
    ],
)
def test_a_sitemap_is_read_as_people_write_it(body, charset):
    assert paths(body.encode(charset)) == ["/é?a=1&b=2", "/2"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "not a sitemap"),
        ("Not found", "not a sitemap"),
        ("<!DOCTYPE html><html><p>Not found", "not a sitemap"),
        ("<rss><channel/></rss>", "not a sitemap"),
        (urlset("<a>" * 100), "not a sitemap"),
        ('<!DOCTYPE urlset [<!ENTITY a "ha">]>' + urlset("<loc>&a;</loc>"), "entities"),
        (gzip.compress(urlset("<loc>/1</loc>").encode(), mtime=0)[:-12], "gzip"),
    ],
)
def test_what_is_no_sitemap_is_refused(body, cause):
    with pytest.raises(UnreadableError, match=cause):
        paths(body)


def test_the_entries_before_a_cut_come_before_the_error():
    entries = stream(urlset("<loc>/1</loc>", "<loc>/22</loc>")[:-23])
    assert next(entries).url == f"{SITE}/1"
    with pytest.raises(UnreadableError, match="cut off"):
        next(entries)


def test_more_addresses_than_the_protocol_allows_are_refused():
    line = f"{SITE}/post\n"
    assert len(paths(line * 50_000)) == 50_000
    with pytest.raises(UnreadableError, match="more than 50,000 addresses"):
        paths(line * 50_001)


def test_a_sitemap_that_unpacks_past_the_limit_is_refused_in_flat_memory():
    body = gzip.compress(urlset(*["<!-- -->" + " " * 50_000] * 1_100).encode(), compresslevel=1)
    tracemalloc.start()
    try:
        with pytest.raises(UnreadableError, match="larger than 50 MB"):
            paths(body)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2_000_000
