import gzip
from datetime import UTC, datetime, timedelta

import pytest

from collection.models import Condition, ScraperSetting
from collection.models.secret_headers import SecretHeaders
from collection.scrapers import sitemap, sitemap_selection
from collection.scrapers.context import open_context
from collection.scrapers.sitemap_lookup import find_sitemap
from processing.models import Article
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import page
from tests.server import Reply

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _a_first_collection_takes_three(monkeypatch):
    monkeypatch.setattr(sitemap_selection, "FIRST_POSTS", 3)


def day(number):
    return (datetime(2024, 1, 1, 9, tzinfo=UTC) + timedelta(days=number)).isoformat()


def xml(site, root, tag, lastmods, **headers):
    entries = "".join(
        f"<{tag}><loc>{site.url(path)}</loc><lastmod>{lastmod}</lastmod></{tag}>"
        for path, lastmod in lastmods.items()
    )
    return Reply(f"<{root}>{entries}</{root}>", content_type="application/xml", headers=headers)


def urlset(site, numbers, date=day, others=(), **headers):
    for number in numbers:
        site[f"/blog/note-{number}"] = page(f"Note {number}")
    lastmods = {f"/blog/note-{n}": date(n) for n in numbers} | dict.fromkeys(others, day(99))
    return xml(site, "urlset", "url", lastmods, **headers)


def index(site, lastmods):
    return xml(site, "sitemapindex", "sitemap", lastmods)


def follow(site, path="/sitemap.xml"):
    return SourceFactory(source_type="blog", url=site.url(path), path_prefix="/blog/")


def stored():
    return sorted(int(title.removeprefix("Note ")) for title in titles())


def status():
    return ScraperSetting.objects.get()


def collect_older():
    ScraperSetting.objects.update(wants_older=True)
    run()


def test_the_newest_posts_come_first_and_older_ones_on_request(site):
    others = ["/", "/blog/", "/blog/tag/oats", "/blog/author/ann", "/shop/a-new-plough"]
    body = gzip.compress(urlset(site, [2, 5, 1, 4, 3], others=others).body.encode())
    site["/sitemap.xml.gz"] = Reply(body, content_type="application/gzip")
    follow(site, "/sitemap.xml.gz")

    run()
    run()
    assert (stored(), status().has_older, status().listing_warning) == ([3, 4, 5], True, "")

    collect_older()
    assert (stored(), status().has_older, status().wants_older) == ([1, 2, 3, 4, 5], False, False)
    assert len(site.hits("/blog/")) == 5


def test_a_backdated_post_is_new_and_a_restamped_one_is_not(site):
    site["/sitemap.xml"] = urlset(site, [2, 3, 4, 5])
    follow(site)
    run()
    site["/sitemap.xml"] = urlset(site, [1, 2, 3, 4, 5], lambda n: day(0 if n == 1 else 50))
    run()
    assert (stored(), len(site.hits("/blog/")), status().gap) == ([1, 3, 4, 5], 4, "")


@pytest.mark.parametrize("lastmod", ["", day(7)])
def test_without_dates_to_go_by_it_says_so_and_still_finds_new_posts(site, lastmod):
    site["/sitemap.xml"] = urlset(site, [1, 2, 3, 4], lambda n: lastmod)
    follow(site)
    run()
    assert "no dates to go by" in status().listing_warning

    site["/sitemap.xml"] = urlset(site, [1, 2, 3, 4, 5], lambda n: lastmod)
    run()
    assert stored() == [1, 2, 3, 5]
    collect_older()
    assert (stored(), status().listing_warning) == ([1, 2, 3, 4, 5], "")


def test_only_parts_that_changed_are_read_again(site):
    site["/old.xml"], site["/new.xml"] = urlset(site, [1, 2]), urlset(site, [3, 4, 5])
    parts = {"/old.xml": day(2), "/new.xml": day(5), "/tags.xml": day(5)}
    site["/sitemap.xml"] = index(site, parts)
    follow(site)
    run()
    run()
    assert [len(site.hits(part)) for part in parts] == [0, 1, 0]

    site["/new.xml"] = urlset(site, [3, 4, 5, 6])
    site["/sitemap.xml"] = index(site, parts | {"/new.xml": day(6), "/old.xml": day(6)})
    run()
    assert (stored(), status().has_older) == ([3, 4, 5, 6], True)
    collect_older()
    assert stored() == [1, 2, 3, 4, 5, 6]


def test_a_second_post_on_the_day_that_the_index_names_is_found(site):
    site["/sitemap.xml"] = index(site, {"/posts.xml": datetime.now(UTC).date()})
    follow(site)
    for numbers in ([1], [1, 2]):
        site["/posts.xml"] = urlset(site, numbers)
        run()
    assert stored() == [1, 2]


def test_a_part_without_a_lastmod_is_asked_whether_it_changed(site):
    posts = urlset(site, [1], ETag='"a"')
    site["/sitemap.xml"] = index(site, {"/posts.xml": ""})
    site["/posts.xml"] = lambda ask: Reply(status=304) if ask.headers["If-None-Match"] else posts
    follow(site)
    run()
    run()
    assert [hit.headers["If-None-Match"] for hit in site.hits("/posts.xml")] == [None, '"a"']
    assert (stored(), status().gap) == ([1], "")


@pytest.mark.parametrize("is_cut_off", [False, True])
def test_a_part_that_fails_is_a_gap_until_it_is_read(site, is_cut_off):
    site["/sitemap.xml"] = index(site, {"/a.xml?key=hush": day(1), "/b.xml": day(3)})
    whole, site["/b.xml"] = urlset(site, [1, 2]), urlset(site, [3])
    site["/a.xml"] = whole.body[:-30] if is_cut_off else Reply(status=503)
    follow(site)
    run()
    assert stored() == ([1, 3] if is_cut_off else [3])
    assert "/a.xml" in status().gap
    assert "hush" not in status().gap

    site["/a.xml"] = whole
    run()
    assert (stored(), status().gap) == ([1, 2, 3], "")


def test_a_sitemap_that_was_empty_for_a_while_brings_no_older_posts(site):
    follow(site)
    for numbers in ([1, 2, 3, 4, 5], [5], [], [1, 2, 3, 4, 5]):
        site["/sitemap.xml"] = urlset(site, numbers)
        run()
    assert stored() == [3, 4, 5]


def test_an_index_is_read_over_several_listings(site, monkeypatch):
    monkeypatch.setattr(sitemap, "LISTING_POSTS", 1)
    site["/sitemap.xml"] = index(site, {"/a.xml": "", "/b.xml": "", "/sitemap.xml": ""})
    site["/a.xml"], site["/b.xml"] = urlset(site, [1, 2, 6]), urlset(site, [4, 5])
    follow(site)
    run()
    assert stored() == [4, 5, 6]
    collect_older()
    assert stored() == [1, 2, 4, 5, 6]


def test_older_posts_in_a_nested_index_are_offered_until_they_are_collected(site):
    site["/sitemap.xml"] = index(site, {"/2023.xml": day(1), "/new.xml": day(5)})
    site["/2023.xml"] = index(site, {"/old.xml": day(1), "/empty.xml": day(0)})
    site["/old.xml"], site["/new.xml"] = urlset(site, [1]), urlset(site, [3, 4, 5])
    site["/empty.xml"] = urlset(site, [])
    follow(site)
    run()
    collect_older()
    run()
    assert (stored(), status().has_older, len(site.hits("/old.xml"))) == ([1, 3, 4, 5], False, 1)


def test_a_sitemap_with_no_posts_under_the_prefix_fails_the_source(site):
    site["/sitemap.xml"] = urlset(site, [1])
    follow(site)
    run()
    site["/sitemap.xml"] = urlset(site, [], others=["/news/note-1"])
    run()
    assert status().condition == Condition.NO_LINKS
    assert "no posts under “/blog/”" in status().last_error


@pytest.mark.parametrize(("days", "has_gap"), [(1, False), (3, True)])
def test_a_sitemap_that_rolled_over_during_an_outage_names_the_gap(site, days, has_gap):
    site["/sitemap.xml"] = urlset(site, [1, 2])
    follow(site)
    run()
    ScraperSetting.objects.update(last_success_at=datetime.now(UTC) - timedelta(days=days))
    site["/sitemap.xml"] = urlset(site, [8, 9])
    run()
    assert (stored(), "may be missing" in status().gap) == ([1, 2, 8, 9], has_gap)


def test_the_news_extension_gives_the_title_and_date(site):
    site["/blog/note-1"] = page("Note 1")
    site["/sitemap.xml"] = f"""<urlset xmlns:news="n"><url><loc>{site.url("/blog/note-1")}</loc>
        <news:news><news:title>Oats are up</news:title>
        <news:publication_date>{day(1)}</news:publication_date></news:news></url></urlset>"""
    follow(site)
    run()
    article = Article.objects.get()
    assert (article.title, article.published_at.isoformat()) == ("Oats are up", day(1))


def test_a_web_page_in_the_sitemap_s_place_fails_the_source(site):
    site["/sitemap.xml"] = page("Down for maintenance")
    follow(site)
    run()
    assert status().condition != Condition.HEALTHY
    assert "not a sitemap" in status().last_error


@pytest.mark.parametrize("path", ["/maps/all.xml", "/sitemap.xml", "/wp-sitemap.xml"])
def test_a_site_s_sitemap_is_found_in_robots_or_a_usual_place(site, path):
    site["/robots.txt"] = f"Sitemap: {site.url('/gone.xml')}\nSitemap: {site.url('/maps/all.xml')}"
    site["/sitemap_index.xml"] = page("Not found, though the status is 200")
    site[path] = index(site, {"/part.xml": ""})
    site["/part.xml"] = urlset(site, [1, 2], others=["/pricing", "/docs/how-to-begin"])
    with open_context() as context:
        for pasted in ("/blog", "/"):
            found = find_sitemap(context.web, site.url(pasted), SecretHeaders())
            assert found == (site.url(path), "/blog/")
