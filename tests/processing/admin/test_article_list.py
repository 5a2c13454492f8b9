import json
from uuid import uuid4

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from processing.admin import listing
from processing.models import Analysis, Article
from tests.factories import AnalysisFactory, ArticleFactory, ArxivMetadataFactory, TopicFactory

LIST = "/admin/processing/article/"
QUEUE = f"{LIST}?status=awaiting"
SCRIPTED = {"X-Requested-With": "desk"}


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)


def page(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return BeautifulSoup(response.content, "html.parser")


def titles(soup):
    return [link.text for link in soup.select(".card .title")]


def articles(*names, **fields):
    return [ArticleFactory(title=name, **fields) for name in names]


def test_the_queue_is_oldest_first_and_the_archive_newest_first(reviewer):
    articles("A", "B")
    AnalysisFactory(article__title="C")
    assert titles(page(reviewer, QUEUE)) == ["A", "B"]
    assert titles(page(reviewer, LIST)) == ["C", "B", "A"]


def test_pages_hold_still_through_decisions_and_arrivals(reviewer, short_pages):
    first, *_ = articles("A", "B", "C", "D", "E")
    next_url = page(reviewer, QUEUE).select_one("[rel=next]")["href"]
    AnalysisFactory(article=first)
    articles("F")
    second = page(reviewer, next_url)
    assert titles(second) == ["C", "D"]
    third = page(reviewer, second.select_one("[rel=next]")["href"])
    assert titles(third) == ["E", "F"]
    assert titles(page(reviewer, third.select_one("[rel=prev]")["href"])) == ["C", "D"]


@pytest.mark.parametrize("url", [QUEUE, LIST, f"{LIST}?q=text"])
def test_paging_shows_articles_of_one_instant_once_each(reviewer, short_pages, url):
    articles(*"ABCDE", scraped_at=timezone.now())
    seen = []
    while url:
        soup = page(reviewer, url)
        seen += titles(soup)
        url = (soup.select_one("[rel=next]") or {}).get("href")
    assert sorted(seen) == list("ABCDE")


def test_the_queue_shows_a_story_once_under_any_filter(reviewer):
    story, topic = uuid4(), TopicFactory()
    ArticleFactory(title="First", story=story)
    second, _ = articles("Second", "Third", story=story, topic=topic, content="New tides intro.")
    soup = page(reviewer, QUEUE)
    assert titles(soup) == ["First"]
    assert [link.text for link in soup.select(".copies a")] == ["Second", "Third"]
    assert soup.select_one(".tabs [aria-current] .badge").text == "1"
    for narrowing in (f"topic={topic.name}", f"source={second.origin}", "q=tides"):
        assert titles(page(reviewer, f"{QUEUE}&{narrowing}")) == ["Second"]
    assert titles(page(reviewer, LIST)) == ["Third", "Second", "First"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite plans without statistics.")
@pytest.mark.parametrize("narrowing", ["topic=Tides", "source=Desk"])
def test_copies_are_looked_up_by_story_under_a_filter(reviewer, narrowing):
    ArticleFactory(topic=TopicFactory(name="Tides"), origin__name="Desk")
    with CaptureQueriesContext(connection) as queries:
        page(reviewer, f"{QUEUE}&{narrowing}")
    folding = next(query["sql"] for query in queries if "NOT EXISTS" in query["sql"])
    assert "(story=?)" in str(
        connection.cursor().execute(f"EXPLAIN QUERY PLAN {folding}").fetchall()
    )


def test_a_source_given_by_id_is_shown_by_name(reviewer):
    article = ArticleFactory(origin__name="Desk")
    soup = page(reviewer, f"{LIST}?source={article.origin_id}")
    assert soup.select_one("[name=source]")["value"] == "Desk"


def test_a_split_copy_gets_its_own_row(reviewer):
    _, second = articles("First", "Second", story=uuid4())
    assert reviewer.post(f"{LIST}{second.pk}/split/", {"page": QUEUE}).url == QUEUE
    assert titles(page(reviewer, QUEUE)) == ["First", "Second"]


def test_a_row_says_what_a_reviewer_needs(reviewer):
    metadata = {"keywords": ["tide*"], "text_source": "feed"}
    ArticleFactory(content="Spring tides rise. " * 220, metadata=metadata)
    ArxivMetadataFactory(article__metadata={"text_source": "abstract"})
    ArxivMetadataFactory(article__metadata={"text_source": "abstract"}, sections={"A": "a " * 7000})
    feed, abstract, paper = page(reviewer, QUEUE).select(".card")
    assert feed.select_one(".excerpt mark").text == "tides"
    assert feed.select_one(".excerpt").text.endswith("…")
    assert "3 min read" in feed.text
    assert feed.select_one(".badge").text == "Feed text only"
    assert abstract.select_one(".badge").text == "Abstract only"
    assert "10 min read" in paper.text
    assert not paper.select(".badge")


def test_an_excerpt_that_is_cut_after_a_sentence_ends_in_one_mark(reviewer):
    ArticleFactory(content="Tides. " * 99)
    assert page(reviewer, QUEUE).select_one(".excerpt").text.endswith("Tides…")


def test_search_shows_the_passage_that_matched(reviewer):
    ArticleFactory(content="Filler words. " * 99 + "<b>Neap</b> tides.")
    ArticleFactory()
    [excerpt] = page(reviewer, f"{LIST}?q=neap").select(".excerpt")
    assert "&lt;b&gt;<mark>Neap</mark>" in str(excerpt)


@pytest.mark.parametrize(
    "query", ["topic=none", "since=soon", "status=x", "after=1-2", "source=%00"]
)
def test_a_bad_filter_is_explained_and_lists_nothing(reviewer, query):
    ArticleFactory()
    soup = page(reviewer, f"{LIST}?{query}")
    assert soup.select(".errornote")
    assert not titles(soup)


@pytest.mark.parametrize("url", [QUEUE, LIST, f"{LIST}?status=to_check", f"{QUEUE}&q=text"])
def test_queries_do_not_grow_with_rows(reviewer, url):
    def queries_with_more(stories):
        for _ in range(stories):
            ArticleFactory.create_batch(2, story=uuid4(), topic=TopicFactory())
            AnalysisFactory(model_name="small")
        page(reviewer, url)
        with CaptureQueriesContext(connection) as queries:
            page(reviewer, url)
        return len(queries)

    assert queries_with_more(1) == queries_with_more(5)


def test_a_scripted_decision_answers_with_what_changed(reviewer):
    article, _ = articles("A", "B")
    url = f"{LIST}{article.pk}/verdict/?status=awaiting"
    changes = reviewer.post(url, {"verdict": "relevant"}, headers=SCRIPTED).text
    assert f"by {reviewer.user.username}" in changes
    assert 'Queue <span class="badge">1<' in changes

    again = reviewer.post(url, {"verdict": "not_relevant"}, headers=SCRIPTED)
    assert (again.status_code, Analysis.objects.get().verdict) == (409, "relevant")


def test_deciding_and_undoing_work_without_scripts_and_stay_on_this_site(reviewer):
    article = ArticleFactory()
    fields = {"verdict": "not_relevant", "page": "//elsewhere.example/"}
    assert reviewer.post(f"{LIST}{article.pk}/verdict/", fields).url == LIST
    assert reviewer.post(f"{LIST}undo/").url == f"{LIST}#article-{article.pk}"
    assert not Analysis.objects.exists()
    assert "nothing to undo" in reviewer.post(f"{LIST}undo/", follow=True).text


def test_dismissing_the_whole_list_keeps_to_its_filters(reviewer, short_pages):
    first, *_ = articles(*"ABC", source="blog")
    other = ArticleFactory()
    fields = {"action": "dismiss", "index": 0, "select_across": 1, "_selected_action": first.pk}
    assert "Dismissed 3 stories." in reviewer.post(f"{QUEUE}&type=blog", fields, follow=True).text
    assert list(Article.objects.filter(awaiting=True)) == [other]
    reviewer.post(f"{LIST}undo/")
    assert not Analysis.objects.exists()


def test_a_download_holds_the_whole_filtered_list(editor, short_pages):
    articles(*"ABC", source="blog")
    ArticleFactory()
    link = page(editor, f"{QUEUE}&type=blog").find("a", string="JSON Lines")
    lines = editor.get(link["href"]).streaming_content
    assert [json.loads(line)["title"] for line in lines] == list("ABC")
    assert editor.get(f"{LIST}export.csv?topic=none").url == f"{LIST}?topic=none"


def test_source_names_are_suggested(reviewer):
    ArticleFactory(origin__name="Sample Desk")
    ArticleFactory()
    assert reviewer.get(f"{LIST}sources/?term=desk").json() == {"names": ["Sample Desk"]}


def test_an_editor_reads_but_cannot_decide(editor):
    article = ArticleFactory()
    analysis = AnalysisFactory()
    assert not page(editor, QUEUE).select("[name=verdict], [value=dismiss], #undo")
    paths = [f"{article.pk}/{name}/" for name in ("verdict", "split", "change", "delete")]
    for path in [*paths, "undo/", f"{analysis.article_id}/withdraw/{analysis.decision}/"]:
        assert editor.post(LIST + path, {"verdict": "relevant"}).status_code == 403
    editor.post(QUEUE, {"action": "dismiss", "index": 0, "_selected_action": article.pk})
    assert Analysis.objects.get() == analysis


def test_staff_without_a_group_see_nothing(editor):
    editor.user.groups.clear()
    article = ArticleFactory()
    for path in ("", "export.csv", "sources/", f"{article.pk}/change/", f"{article.pk}/next/"):
        assert editor.get(LIST + path).status_code == 403
