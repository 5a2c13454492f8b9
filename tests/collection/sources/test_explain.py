import json

import pytest
from django.core.management import CommandError, call_command

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.pipeline.identity import link_key
from collection.sources import editing
from collection.sources.explain import explain
from collection.sources.explain.answers import Disposition
from processing.models import Article
from tests.factories import ArticleFactory, SourceFactory
from tests.running import run
from tests.samples import feed, item, listing, page, publish
from tests.server import Reply

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def ask(capsys):
    """The command's lines. Each must begin with a verdict, and name no other."""

    def ask(url):
        capsys.readouterr()
        call_command("explain", url)
        lines = capsys.readouterr().out.splitlines()
        for line in lines:
            words = {verdict for verdict in Disposition if verdict in line.lower()} - {
                Disposition.SOURCE
            }
            assert words <= {Disposition(line.partition(":")[0])}
        return "\n".join(lines)

    return ask


def test_each_source_gives_its_own_answer(site, ask):
    SourceFactory(source="First", url=publish(site, "a"))
    run()
    SourceFactory(source="Picky", url=publish(site, "a", at="/picky"), keywords=["comet"])
    SourceFactory(source="Second", url=publish(site, "a", at="/second"))
    run()
    stored, duplicate, filtered = ask(site.url("/posts/a")).splitlines()
    assert stored.startswith("stored: [First] It was collected at 20")
    assert duplicate == "duplicate: [Second] It had already come from “First”."
    assert filtered == "filtered: [Picky] It matches none of the keywords."

    Article.objects.get().delete()
    assert ask(site.url("/posts/a")).startswith("deleted: [First]")
    ScraperSetting.objects.all().delete()
    assert ask(site.url("/posts/a")).startswith("deleted: Someone")


def test_pages_that_cannot_be_had(site, ask):
    SourceFactory(url=publish(site, "barred", "busy", "gone"))
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /posts/barred", content_type="text/plain")
    site["/posts/busy"], site["/posts/gone"] = Reply(status=503), Reply(status=404)
    run()
    requests = len(site.requests)
    barred, busy, gone = (ask(site.url(f"/posts/{name}")) for name in ("barred", "busy", "gone"))
    assert barred.startswith("barred by robots.txt:")
    assert barred.endswith("The feed's text stood in for the page.")
    assert busy.startswith("failed:")
    assert "503 Service Unavailable. The next try is due at" in busy
    assert gone.startswith("stored:")
    assert "404 Not Found. The feed's text stood in" in gone
    assert len(site.requests) == requests

    site["/posts/busy"] = page("Post busy")
    run()
    assert "stood in" not in ask(site.url("/posts/busy"))
    assert explain(site.url("/posts/busy")).verdict == Disposition.STORED


def test_a_blog_has_no_text_to_stand_in(site, ask):
    site["/"] = listing("barred", "gone")
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /posts/barred", content_type="text/plain")
    SourceFactory(source="Blog", url=site.url("/"), source_type="blog", selectors={"links": "h2 a"})
    run()
    assert explain(site.url("/posts/barred")).verdict == Disposition.BARRED
    assert ask(site.url("/posts/gone")).startswith("failed: [Blog] The server answered 404")


def test_a_fragment_picks_one_of_the_entries_that_share_a_link(site):
    site["/feed"] = feed(*(item(site.url(f"/notes#{v}"), v, f"About {v}.") for v in ("v1", "v2")))
    SourceFactory(url=site.url("/feed"))
    run()
    assert [answer.title for answer in explain(site.url("/notes#v2")).answers] == ["v2"]
    assert len(explain(site.url("/notes")).answers) == 2


@pytest.mark.parametrize(("enabled", "outlook"), [(True, "next run"), (False, "switched off")])
def test_an_entry_that_waits(ask, enabled, outlook):
    url = "https://notes.example/a"
    source = SourceFactory(enabled=enabled)
    ListedEntry.objects.create(
        source=source, url=url, link_key=link_key(url), state=EntryState.WAITING
    )
    assert ask(url).startswith("waiting:")
    assert outlook in ask(url)


def test_an_address_is_found_however_it_is_typed():
    ArticleFactory(url="http://www.notes.example/a?p=1")
    ArticleFactory(url="https://arxiv.org/abs/2613.00001")
    ArticleFactory(url="https://arxiv.org/abs/math/0309136")
    for typed in [
        "notes.example/a?p=1",
        " https://me:secret@NOTES.example/a?utm_source=mail&p=1#top ",
        "2613.00001",
        "arXiv:2613.00001v3 [cs.AI]",
        "arxiv.org/pdf/2613.00001v2.pdf",
        "https://doi.org/10.48550/arXiv.2613.00001",
        "math.GT/0309136",
    ]:
        assert explain(typed).verdict == Disposition.STORED, typed
    assert explain("notes.example/a?p=2").verdict == Disposition.NEVER_LISTED


def test_a_sources_own_address_says_how_it_is_doing(site, ask):
    site["/feed"] = Reply(status=503)
    SourceFactory(source="Notes", url=site.url("/feed"))
    run()
    assert ask(site.url("/feed/")).startswith(
        "source: [Notes] Unreachable. The server answered 503"
    )
    assert ask(site.url("/posts/a")).endswith("on the same site: “Notes” (unreachable).")
    SourceFactory(source="Papers", source_type="arxiv", arxiv_query="cat:cs.AI")
    assert ask("arxiv:cs.ai").startswith("source: [Papers] Not collected yet.")
    assert ask("arxiv:cs.CL").startswith("never listed:")


def test_json_has_the_verdict_and_the_article(capsys):
    article = ArticleFactory()
    call_command("explain", article.url, "--json")
    result = json.loads(capsys.readouterr().out)
    assert (result["verdict"], result["url"]) == ("stored", article.url)
    assert result["answers"][0]["article_id"] == str(article.pk)


def test_what_is_no_address_is_a_wrong_call():
    with pytest.raises(CommandError, match="Enter a web address") as raised:
        call_command("explain", "why is it missing")
    assert raised.value.returncode == 2


def test_the_address_that_a_link_led_to_is_the_same_article(site, ask):
    site["/feed"] = feed(item(site.url("/hop"), "Post a", "About a."))
    site["/hop"] = Reply(status=302, headers={"Location": "/posts/a"})
    site["/posts/a"] = page("Post a")
    SourceFactory(source="Alerts", url=site.url("/feed"))
    run()
    assert ask(site.url("/posts/a")).startswith("stored: [Alerts]")
    SourceFactory(source="Publisher", url=publish(site, "a", at="/own"))
    run()
    for path in ("/hop", "/posts/a"):
        answers = [(a.verdict, a.source) for a in explain(site.url(path)).answers]
        assert answers == [("stored", "Alerts"), ("duplicate", "Publisher")]


def test_no_text_is_not_said_to_have_stood_in(site, ask):
    site["/feed"] = feed(item(site.url("/gone"), "Only a title"))
    SourceFactory(url=site.url("/feed"))
    run()
    assert ask(site.url("/gone")).endswith("404 Not Found. It has a title, but no text.")


def test_a_source_that_never_answered_was_never_read(site, ask):
    SourceFactory(url=site.url("/feed"))
    run()
    assert "last tried at" in ask(site.url("/feed"))
    assert "last read" not in ask(site.url("/feed"))
    publish(site, "a")
    run()
    assert "last read at" in ask(site.url("/feed"))


def test_what_a_deleted_source_listed_is_still_told(site, ask):
    shared = (item(site.url("/notes"), v, f"About {v}.") for v in ("v1", "v2"))
    site["/feed"] = feed(
        *shared, item(site.url("/busy"), "Busy"), item(site.url("/ad"), "Sponsored")
    )
    site["/busy"] = Reply(status=503)
    SourceFactory(source="Notes", url=site.url("/feed"), keywords=["-sponsored"])
    run()
    editing.delete(ScraperSetting.objects.all())
    assert ask(site.url("/notes")).startswith("stored: [Notes]")
    assert ask(site.url("/busy")).startswith("failed: [Notes] The server answered 503")
    assert "No present source" in ask(site.url("/ad"))
