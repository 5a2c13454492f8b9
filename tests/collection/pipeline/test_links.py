"""One article under several links, and several articles under links that look alike."""

import pytest

from collection.models import ScraperSetting
from processing.models import Alias, Article, FailedTask
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import feed, item, listing, page, prose, publish
from tests.server import Reply


def redirect(url):
    return Reply(status=302, headers={"Location": url})


def with_canonical(html, url):
    return html.replace("<head>", f'<head><link rel="canonical" href="{url}">')


def follow(site, path, *items, **fields):
    site[path] = feed(*items)
    return SourceFactory(url=site.url(path), **fields)


@pytest.mark.parametrize("guid", ["id:1", "", "the link"])
def test_a_link_that_is_stamped_on_every_poll_is_fetched_once(site, guid):
    site["/a"] = page("A")
    SourceFactory(url=site.url("/feed"))
    for poll in range(3):
        link = site.url(f"/a?ff={poll}")
        site["/feed"] = feed(item(link, "A", "About A.", guid=guid.replace("the link", link)))
        run()
    assert (titles(), len(site.hits("/a"))) == (["A"], 1)


@pytest.mark.parametrize("stamp", ["?sid={}", ";jsessionid={}"])
def test_a_session_id_in_a_listing_brings_nothing_new(site, stamp):
    SourceFactory(source_type="blog", url=site.url("/"), selectors={"links": "h2 a"})
    for session in "xy":
        for name in "ab":
            site[f"/posts/{name}{stamp.format(session)}"] = page(f"Post {name}")
        site["/"] = listing("a", "b").replace('">Post', f'{stamp.format(session)}">Post')
        run()
    assert (titles(), len(site.hits("/posts/"))) == (["Post a", "Post b"], 2)


def test_posts_that_differ_only_by_a_parameter_may_share_a_title(site):
    SourceFactory(source_type="blog", url=site.url("/"), selectors={"links": "a"})
    site["/view"] = lambda request: page("Weekly", prose(request.query["id"]))
    for ids in ([1, 2], [3, 4]):
        site["/"] = "".join(f'<a href="/view?id={n}">Weekly {n % 2}</a>' for n in ids)
        run()
    assert Article.objects.count() == 4


def test_a_guid_that_is_only_a_position_merges_nothing(site):
    SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    for day, text in enumerate(["Rain", "Sun"], 1):
        date = f"0{day} Jan 2026 10:00:00 GMT"
        site["/feed"] = feed(item(site.url(f"/{day}"), "Weather", text, guid="1", pubDate=date))
        run()
    assert Article.objects.count() == 2


def test_a_corrected_link_brings_the_page_that_the_wrong_one_did_not(site):
    site["/gauges"] = page("Gauges")
    follow(site, "/feed", item(site.url("/guages"), "Gauges", "Soon.", guid="1"))
    run()
    site["/feed"] = feed(item(site.url("/gauges"), "Gauges", "Soon.", guid="1"))
    run()
    follow(site, "/other", item(site.url("/gauges"), "Gauges"))
    run()

    assert Article.objects.get().content == "\n\n".join(prose("Gauges"))
    assert len(site.hits("/gauges")) == 1
    assert not FailedTask.objects.unresolved().exists()


@pytest.mark.parametrize("order", ["proxy first", "publisher first", "at once"])
@pytest.mark.parametrize("how", ["redirect", "canonical"])
def test_an_article_that_also_comes_by_another_address_is_stored_once(site, order, how):
    site["/story"] = page("Story")
    elsewhere = redirect("/story"), with_canonical(page("Story"), "/story")
    site["/r/1"] = elsewhere[how == "canonical"]
    links = ["/r/1", "/story"][:: -1 if order == "publisher first" else 1]
    for link in links:
        follow(site, f"/feed{link}", item(site.url(link), "Story"))
        if order != "at once":
            run()
    run()
    ScraperSetting.objects.update(cursor={})
    site.requests.clear()

    assert run() == {"duplicate_needs_analysis": 2}
    assert not site.hits("/story") + site.hits("/r/")
    assert Article.objects.get().source_memberships.count() == 2


def test_an_alias_is_not_downloaded_and_does_not_bring_a_deleted_article_back(site):
    site["/story"], site["/r/1"] = page("Story"), redirect("/story")
    follow(site, "/proxy", item(site.url("/r/1"), "Story"))
    run()
    assert Alias.objects.resolve([site.url("/story")]) == {
        site.url("/story"): Article.objects.get().url_hash
    }
    Article.objects.all().delete()
    follow(site, "/feed", item(site.url("/story"), "Story"))

    assert run() == {"duplicate": 1}
    assert len(site.hits("/story")) == 1


def test_a_feed_s_own_word_on_the_original_link_is_preferred(site):
    site["/story"] = page("Story")
    original = f'<origLink xmlns="http://rssnamespace.org/feedburner/ext/1.0">{site.url("/story")}</origLink>'
    follow(site, "/feed", item(site.url("/r/1"), "Story").replace("</item>", f"{original}</item>"))
    run()
    assert Article.objects.get().url == site.url("/story")
    assert not site.hits("/r/")


def test_one_canonical_address_for_all_merges_nothing(site):
    for names in ("a", "ab", "abc"):
        publish(site, *names)
        site[f"/posts/{names[-1]}"] = with_canonical(page(f"Post {names[-1]}"), "/posts/c")
        ScraperSetting.objects.exists() or SourceFactory(url=site.url("/feed"))
        run()
    assert titles() == ["Post a", "Post b", "Post c"]


def test_a_landing_page_that_two_sources_are_sent_to_merges_nothing(site):
    site["/welcome"] = page("Welcome")
    for name in "ab":
        site[f"/{name}"] = redirect("/welcome")
        follow(site, f"/feed/{name}", item(site.url(f"/{name}"), f"Post {name}"))
        run()
    assert titles() == ["Post a", "Post b"]


@pytest.mark.parametrize(
    ("one", "two", "stored"),
    [
        ("/s/aB3x", "/s/Ab3X", 2),
        ("/app#/post/1", "/app#/post/2", 2),
        ("/notes#v1", "/notes#v2", 2),
        ("/post", "/post#atom-everything", 1),
        ("/post", "/post/", 1),
    ],
)
def test_letter_case_and_fragments_count_across_sources(site, one, two, stored):
    for number, link in enumerate([one, two, two]):
        entry = item(site.url(link), f"Title of {link}", f"Text of {link}")
        follow(site, f"/feed/{number}", entry, fetch_full_text=False)
        run()
    assert Article.objects.count() == stored


def test_a_one_item_feed_with_one_title_loses_no_entry(site):
    SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    for version in ("v1", "v2"):
        site["/feed"] = feed(item(site.url(f"/notes#{version}"), "Notes", version, guid=version))
        run()
    assert sorted(Article.objects.values_list("content", flat=True)) == ["v1", "v2"]


def test_a_link_post_keeps_the_comment_and_the_article_each_under_its_own_name(site, new_site):
    publisher = new_site()
    publisher["/story"] = page("The story").replace(
        "<head>", '<head><meta name="author" content="The Desk">'
    )
    site["/links"] = Reply(
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Links</title><entry><id>tag:7</id>'
        f'<title>About time</title><link rel="alternate" href="{publisher.url("/story")}"/>'
        f'<link rel="related" href="{site.url("/linked/7")}"/><author><name>Linker</name></author>'
        "<content>I have been asking for this for years, and here it is.</content></entry></feed>"
    )
    SourceFactory(url=site.url("/links"))
    run()

    comment, story = Article.objects.order_by("title")
    assert (comment.url, comment.authors) == (site.url("/linked/7"), ["Linker"])
    assert comment.content.startswith("I have been asking")
    assert (story.title, story.authors) == ("The story", ["The Desk"])
    assert story.content == "\n\n".join(prose("The story"))


def test_a_source_s_query_string_reaches_no_article_failure_or_log(site, caplog):
    site["/old"] = Reply(status=301, headers={"Location": "/feed?token=SECRET"})
    site["/paid"] = lambda request: (
        page("Paid") if request.query == {"token": "SECRET"} else Reply(status=403)
    )
    links = {
        "No link": "",
        "Fragment": "#n2",
        "Paid": "/paid?token=SECRET",
        "Gone": "/gone?token=SECRET",
    }
    site["/feed"] = feed(*(item(link, title, f"Of {title}") for title, link in links.items()))
    SourceFactory(url=site.url("/old?token=SECRET"))
    SourceFactory(url=site.url("/missing?token=SECRET"))

    assert run() == {"new": 4, "failed": 1}
    assert Article.objects.get(title="Paid").metadata["text_source"] == "page"
    assert FailedTask.objects.count() == 2
    assert "moved for good" in caplog.text
    assert (
        "SECRET"
        not in f"{[*Article.objects.values()]}{[*FailedTask.objects.values()]}{caplog.text}"
    )


@pytest.mark.parametrize(
    "secret", ["u=k7f3a9c2", "u=QxZpLmWv", "u=qxzplmwvtrhdkfbn", "to=desk%40example.org"]
)
def test_a_token_under_any_name_is_left_out_and_what_chooses_the_page_is_kept(site, secret):
    plain = "section=machine-learning&blog=104233"
    site["/feed"] = feed(item(f"/post?{plain}&{secret}".replace("&", "&amp;"), "Paid", "Of it"))
    SourceFactory(url=site.url(f"/feed?{plain}&{secret}"), fetch_full_text=False)
    run()
    assert Article.objects.get().url == site.url(f"/post?{plain}")


def test_a_comment_that_was_stored_under_its_link_does_not_arrive_again(site):
    SourceFactory(url=site.url("/links"), fetch_full_text=False)
    for permalink in ("", f'<link rel="related" href="{site.url("/linked/7")}"/>'):
        site["/links"] = Reply(
            '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>About time</title>'
            f'<link href="https://news.example/story"/>{permalink}'
            "<content>I have been asking for this for years.</content></entry></feed>"
        )
        ScraperSetting.objects.update(cursor={})
        run()
    assert titles() == ["About time"]
