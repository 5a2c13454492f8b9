import json
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from processing.models import Analysis, Article
from processing.models.ranking import WHOLE_QUEUE, Score
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import (
    AnalysisFactory,
    ArticleFactory,
    ArxivMetadataFactory,
    TopicFactory,
    UserFactory,
)
from tests.processing.admin.review.pages import (
    LIST,
    QUEUE,
    SCRIPTED,
    articles,
    fields_of,
    href,
    page,
    press,
    titles,
)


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
    assert soup.select_one(".tabs [aria-current] .count").text == "1"
    for narrowing in (f"topic={topic.name}", f"source={second.origin}", "q=tides"):
        assert titles(page(reviewer, f"{QUEUE}&{narrowing}")) == ["Second"]
    assert titles(page(reviewer, LIST)) == ["Third", "Second", "First"]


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
    feed, abstract, paper = page(reviewer, QUEUE).select(".row")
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
    "query",
    [
        "topic=none",
        "since=soon",
        "status=x",
        "after=1-2",
        "source=%00",
        "order=x",
        "origin__setting__url__startswith=h",
        "before=x",
    ],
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
    url = f"{LIST}{article.pk}/verdict/"
    changes = reviewer.post(url, {"verdict": "relevant", "page": QUEUE}, headers=SCRIPTED).text
    assert f"by {reviewer.user.username}" in changes
    assert 'Queue <span class="count">1<' in changes

    again = reviewer.post(url, {"verdict": "not_relevant"}, headers=SCRIPTED)
    assert (again.status_code, Analysis.objects.get().verdict) == (409, "relevant")


def test_a_download_holds_the_whole_filtered_list(editor, short_pages):
    articles(*"ABC", source="blog")
    ArticleFactory()
    link = page(editor, f"{QUEUE}&type=blog").find("a", string="Download as JSON Lines")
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
    for path in [*paths, "undo/", f"{analysis.article_id}/return/?seen={analysis.decision}"]:
        assert editor.post(LIST + path, {"verdict": "relevant"}).status_code == 403
    editor.post(QUEUE, {"action": "dismiss", "index": 0, "_selected_action": article.pk})
    assert Analysis.objects.get() == analysis


def test_staff_without_a_group_see_nothing(editor):
    editor.user.groups.clear()
    article = ArticleFactory()
    for path in (
        "",
        "export.csv",
        "sources/",
        f"{article.pk}/change/",
        f"{article.pk}/next/",
    ):
        assert editor.get(LIST + path).status_code == 403


def score(article, value, words=()):
    defaults = {"value": value, "words": list(words)}
    Score.objects.update_or_create(article=article, scope=WHOLE_QUEUE, defaults=defaults)


def test_the_queue_is_likeliest_first_once_there_are_scores(reviewer):
    a, b, c = articles(*"ABC")
    assert "Likeliest" not in page(reviewer, QUEUE).text
    score(a, 0), score(b, 2, ["tides", "silt"]), score(c, 1)
    soup = page(reviewer, QUEUE)
    assert titles(soup) == list("BCA")
    assert "tides, silt" in soup.select_one(".row .lifted").text
    assert titles(page(reviewer, href(soup, "Newest"))) == list("CBA")
    assert titles(page(reviewer, href(soup, "Oldest"))) == list("ABC")


def test_a_ranked_list_skips_and_repeats_nothing_while_scores_change(reviewer, short_pages):
    ranked = articles(*"ABCDEF")
    for value, article in enumerate(ranked):
        score(article, value)
    first = page(reviewer, QUEUE)
    for value, article in enumerate(ranked):
        score(article, -value)
    second = page(reviewer, href(first, "Next page"))
    third = page(reviewer, href(second, "Next page"))
    assert sorted(titles(first) + titles(second) + titles(third)) == list("ABCDEF")
    assert titles(page(reviewer, href(second, "‹ Previous"))) == titles(first) == list("FE")


def test_a_list_keeps_its_order_when_the_first_scores_arrive(reviewer, short_pages):
    *_, last = articles(*"ABCD")
    first = page(reviewer, QUEUE)
    score(last, 1)
    assert titles(page(reviewer, href(first, "Next page"))) == list("CD")


def test_each_topic_is_one_click_away_with_its_waiting_count(reviewer):
    articles("A", "B", topic=TopicFactory(name="Tides"))
    AnalysisFactory(article__topic=TopicFactory(name="Trams"))
    articles("C")
    soup = page(reviewer, QUEUE)
    labels = [link.text for link in soup.select("#topics a")]
    assert labels == ["All topics", "Tides 2", "Trams 0", "No topic 1"]
    assert titles(page(reviewer, href(soup, "Tides"))) == ["A", "B"]
    assert "is clear" in page(reviewer, href(soup, "Trams")).text


def test_relevant_tells_people_from_a_model_and_shows_a_story_once(reviewer):
    picked, _ = articles("Picked", "Its copy", story=uuid4())
    decisions.give_verdict(picked, UserFactory(), "relevant")
    for title, verdict in [("Drafted", "relevant"), ("Refused", "not_relevant")]:
        article = ArticleFactory(title=title)
        decisions.record_model_analysis(article, Findings(verdict), model_name="small")
    relevant = page(reviewer, f"{LIST}?status=relevant")
    assert titles(relevant) == ["Drafted", "Picked"]
    assert titles(page(reviewer, href(relevant, "People’s picks"))) == ["Picked"]
    assert titles(page(reviewer, href(relevant, "A model’s"))) == ["Drafted"]
    to_check = page(reviewer, href(relevant, "To check"))
    assert titles(page(reviewer, href(to_check, "Model says relevant"))) == ["Drafted"]


def test_a_tag_leads_to_its_articles_in_any_spelling_and_can_be_taken_off(reviewer):
    AnalysisFactory(article__title="A", tags=["LLM agents"])
    AnalysisFactory(article__title="B", tags=["llm-agents"])
    AnalysisFactory(article__title="C", tags=["R&D"])
    tagged = page(reviewer, href(page(reviewer, LIST), "LLM agents"))
    assert titles(tagged) == ["B", "A"]
    whole = page(reviewer, href(tagged, "Tag: LLM agents"))
    assert titles(page(reviewer, href(whole, "R&D"))) == ["C"]
    assert reviewer.get(f"{LIST}tags/?term=llm a").json() == {"names": ["LLM agents"]}


def test_a_paper_shows_what_arxiv_says_of_it(reviewer):
    metadata = {
        "categories": ["cs.CL", "cs.IR"],
        "pdf_url": "https://papers.example/1.pdf",
        "doi": "10.1000/a#b",
        "comment": "Accepted at a workshop",
    }
    ArticleFactory(source="arxiv", authors=list("WXYZ"), metadata=metadata)
    soup = page(reviewer, QUEUE)
    assert "W, X, Y et al." in soup.select_one(".paper").text
    for facts in (soup, page(reviewer, soup.select_one(".title")["href"])):
        paper = facts.select_one(".paper")
        assert "cs.CL, cs.IR" in paper.text
        assert "Accepted at a workshop" in paper.text
        links = [link["href"] for link in paper.select("a")]
        assert links == [metadata["pdf_url"], "https://doi.org/10.1000/a%23b"]


def test_deciding_and_undoing_work_without_scripts_and_stay_on_this_site(reviewer):
    article = ArticleFactory()
    fields = {"verdict": "not_relevant", "page": "//elsewhere.example/"}
    assert reviewer.post(f"{LIST}{article.pk}/verdict/", fields).url == LIST
    after_undo = press(reviewer, page(reviewer, LIST), "Undo")
    assert not Analysis.objects.exists()
    assert "nothing to undo" in press(reviewer, after_undo, "Undo").text


def test_a_superuser_deletes_selected_rows_after_confirming(reviewer):
    reviewer.user.is_superuser = True
    reviewer.user.save()
    doomed, kept = articles("A", "B")
    decisions.give_verdict(doomed, reviewer.user, "relevant")
    asked = press(reviewer, page(reviewer, LIST), "Delete selected", _selected_action=doomed.pk)
    reviewer.post(LIST, fields_of(asked.select_one("#content form")))
    assert list(Article.objects.all()) == [kept]
