from io import BytesIO
from urllib.parse import urlencode

import feedparser
import pytest
from django.contrib.auth.models import User
from django.test import Client

from processing.delivery import feeds
from processing.models import Article, Topic
from processing.models.feed import Feed
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import ArticleFactory, SourceFactory, TopicFactory, UserFactory
from tests.processing.delivery.deciding import pick
from tests.processing.delivery.exporting import export_lines
from tests.running import run
from tests.server import Reply

FEEDS = "/admin/processing/feed/"


def follow(client, **filters):
    query = urlencode({"list": urlencode(filters)})
    assert client.get(f"{FEEDS}add/?{query}").status_code == 200
    return client.post(f"{FEEDS}add/?{query}", {"name": "Mine"}, follow=True).context["address"]


def parsed(content):
    feed = feedparser.parse(BytesIO(content))
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed


def titles(address):
    return [entry.title for entry in parsed(Client().get(address).content).entries]


def test_a_feed_reads_its_own_list_and_no_other_even_after_a_renaming(reviewer):
    ArticleFactory(title="In", topic=TopicFactory(name="Tides"))
    ArticleFactory(title="Out", topic=TopicFactory(name="Moon"))
    address = follow(reviewer, topic="tides")
    Topic.objects.filter(name="Tides").update(name="Sea")
    assert titles(f"{address}?topic=Moon&list=") == ["In"]
    assert "topic: Sea" in reviewer.get(FEEDS).text
    bearer = {"Authorization": f"Bearer {Feed.objects.get().secret}"}
    assert Client().get("/api/articles", headers=bearer).status_code == 401
    Topic.objects.filter(name="Sea").delete()
    assert Client().get(address).status_code == 404


def test_a_relevant_list_goes_by_decision_with_the_summary_as_its_text(reviewer):
    late = ArticleFactory(title="Decided last")
    ArticleFactory(story=late.story)
    pick("Decided first", content="Its own text.")
    decisions.decide(late, reviewer.user, Findings("relevant", "1 < 2", ["A & B"], ["moon"]))
    entries = parsed(Client().get(follow(reviewer, status="relevant")).content).entries
    assert [(entry.title, entry.content[0].value) for entry in entries] == [
        ("Decided last", "<p>1 &lt; 2</p><ul><li>A &amp; B</li></ul>"),
        ("Decided first", "<p>Its own text.</p>"),
    ]


@pytest.mark.parametrize(
    "revoke",
    [
        lambda client: client.post(f"{FEEDS}{Feed.objects.get().pk}/delete/", {"post": "yes"}),
        lambda client: client.user.groups.clear(),
        lambda client: User.objects.update(is_active=False),
    ],
    ids=["deleted", "no permission", "inactive"],
)
def test_a_feed_ends_when_revoked_or_with_its_makers_permission(reviewer, revoke):
    address = follow(reviewer)
    assert Client().get(address).status_code == 200
    revoke(reviewer)
    assert Client().get(address).status_code == 404


def test_sending_the_form_twice_makes_one_feed_and_others_do_not_see_it(reviewer, editor):
    assert follow(reviewer, q="tides") == follow(reviewer, q="tides")
    feed = Feed.objects.get()
    assert feed.secret not in editor.get(f"{FEEDS}{feed.pk}/change/", follow=True).text


def test_a_list_that_means_nothing_cannot_be_followed(reviewer):
    page = reviewer.post(f"{FEEDS}add/?list=topic%3DNone+such", {"name": "Mine"}, follow=True)
    assert ("no topic named" in page.text, Feed.objects.count()) == (True, 0)


def test_an_unchanged_feed_is_not_sent_again(reviewer):
    address = follow(reviewer)
    unchanged = {"If-None-Match": Client().get(address)["ETag"]}
    assert Client().get(address, headers=unchanged).status_code == 304
    ArticleFactory()
    assert Client().get(address, headers=unchanged).status_code == 200


def test_earlier_entries_are_on_further_pages(reviewer, monkeypatch):
    monkeypatch.setattr(feeds, "ENTRIES_TO_A_PAGE", 2)
    for title in "abc":
        ArticleFactory(title=title)
    address = follow(reviewer)
    links = {link.rel: link.href for link in parsed(Client().get(address).content).feed.links}
    assert (titles(address), titles(links["next"])) == (["c", "b"], ["a"])


def test_text_stays_text_in_an_exported_feed(db):
    markup = "<script>x</script> ]]> &amp;"
    ArticleFactory(title=f"{markup}\uffff\x1b", content=markup, url="javascript:alert(1)")
    [entry] = parsed("".join(export_lines("atom")).encode()).entries
    assert (entry.title, entry.title_detail.type) == (markup, "text/plain")
    assert "<script>" not in entry.content[0].value
    assert not entry.get("links")


def test_gleanerys_own_collector_reads_it(transactional_db, site):
    pick("Use <b> & more", summary="First.\n\n1 < 2", url=site.url("/tides"))
    feed = Feed.objects.create(user=UserFactory(is_superuser=True), filters={"status": "relevant"})
    served = Client().get(f"/feeds/{feed.secret}.xml")
    site["/feed"] = Reply(served.content, content_type=served["Content-Type"])
    Article.objects.update(url_hash="0" * 64)  # as if it were another installation's
    source = SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    assert run() == {"new": 1}
    article = Article.objects.get(origin=source.origin)
    assert (article.title, article.content) == ("Use <b> & more", "First.\n\n1 < 2")
    assert article.url == site.url("/tides")
