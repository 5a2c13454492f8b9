"""Dismissing many at once: a selection, the whole list, or the rest of the queue."""

from datetime import timedelta

import pytest
from django.utils import timezone

from processing.admin.review import rest
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Analysis, Article
from processing.models.ranking import WHOLE_QUEUE, Score
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import ArticleFactory, EventFactory, UserFactory
from tests.processing.admin.review.pages import LIST, QUEUE, articles, href, page, press, titles


def waiting():
    return sorted(Article.objects.filter(awaiting=True).values_list("title", flat=True))


def test_the_whole_list_keeps_to_its_filters_and_is_undone_whole(reviewer, short_pages):
    articles(*"ABC", source="blog")
    articles("Other")
    after = press(reviewer, page(reviewer, f"{QUEUE}&type=blog"), "Dismiss unread", select_across=1)
    assert "Dismissed 3 stories unread." in after.text
    assert waiting() == ["Other"]
    assert set(Analysis.objects.values_list("unread", flat=True)) == {True}
    press(reviewer, after, "Undo")
    assert not Analysis.objects.exists()


def test_the_whole_list_leaves_out_what_joined_it_afterwards(reviewer, short_pages):
    *_, returned = articles(*"ABC", "Returned")
    colleague = UserFactory()
    decision = decisions.give_verdict(returned, colleague, "relevant").decision
    soup = page(reviewer, QUEUE)
    articles("Arrived")
    long_ago = timezone.now() - timedelta(days=9)
    ProcessScrapedArticleUseCase().execute(EventFactory(title="Imported", scraped_at=long_ago))
    decisions.return_to_queue(returned, colleague, seen=decision)
    press(reviewer, soup, "Dismiss unread", select_across=1)
    assert waiting() == ["Arrived", "Imported", "Returned"]


def test_the_whole_list_to_check_leaves_out_what_a_model_answered_afterwards(reviewer):
    seen, unseen = articles("A", "B")
    decisions.record_model_analysis(seen, Findings("relevant"), model_name="small")
    soup = page(reviewer, f"{LIST}?status=to_check")
    decisions.record_model_analysis(unseen, Findings("relevant"), model_name="small")
    press(reviewer, soup, "Dismiss unread", select_across=1)
    assert Analysis.objects.get(unchecked=True).article == unseen


@pytest.mark.parametrize(
    ("query", "kept"),
    [("", "C"), ("&order=oldest", "A"), ("&order=newest", "E"), ("&q=tides", "B")],
)
def test_the_rest_is_all_below_the_cursor_in_any_order(reviewer, short_pages, query, kept):
    for title in "ABCDE":
        article = ArticleFactory(title=title, content="tides " * (5 if title == "B" else 1))
        Score.objects.create(article=article, scope=WHOLE_QUEUE, value=title == "C")
    offer = page(reviewer, href(page(reviewer, QUEUE + query), "Dismiss the rest"))
    ArticleFactory(title="Late", content="tides")
    after = press(reviewer, offer, "Dismiss 4 unread")
    assert waiting() == [kept, "Late"]
    press(reviewer, after, "Undo")
    assert len(waiting()) == 6


@pytest.mark.parametrize(
    ("verdict", "report"),
    [
        ("Relevant", "found 1 relevant among 2 read. At that rate, the other 6 hold about 3 more."),
        ("Dismiss", "found none relevant among 2 read. The other 6 could still hold up to 5."),
    ],
)
def test_the_spot_check_reports_what_it_found(reviewer, monkeypatch, verdict, report):
    monkeypatch.setattr(rest, "SAMPLE_SIZE", 2)
    articles(*"ABCDEFGHI")
    offer = page(reviewer, href(page(reviewer, QUEUE), "Dismiss the rest"))
    half_way = press(reviewer, offer, f"{verdict}:")
    assert titles(half_way) == titles(offer)
    assert "the other" not in half_way.text.lower()
    done = press(reviewer, press(reviewer, half_way, "Dismiss:"), "Dismiss 6 unread")
    assert report in done.text
    assert Analysis.objects.filter(unread=False).count() == 2


def test_only_those_who_decide_are_offered_the_rest(reviewer, editor):
    articles("A", "B")
    assert "Dismiss the rest" not in page(editor, QUEUE).text
    assert editor.post(href(page(reviewer, QUEUE), "Dismiss the rest")).status_code == 403
