import re
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from collection.models import Condition, ScraperSetting
from collection.pipeline.run import collect
from collection.scrapers import arxiv as scraper
from collection.scrapers.arxiv_windows import ReadingPlan
from processing.models import Article, ArxivMetadata, FailedTask
from tests.factories import ArticleFactory, SourceFactory
from tests.pdfs import heading, make_pdf
from tests.running import run
from tests.samples import Arxiv, feed, item, prose
from tests.server import Reply

PDF = Reply(
    make_pdf(heading("1 Introduction"), *prose(1), heading("2 Conclusion"), *prose(2)),
    content_type="application/pdf",
)


@pytest.fixture
def arxiv(site, monkeypatch):
    monkeypatch.setattr(scraper, "PAGE_SIZE", 3)
    api = Arxiv(site)
    SourceFactory(source_type="arxiv", url=api.url, arxiv_query="ti:digital twin OR cat:cs.AI")
    return api


def answer_in_turn(arxiv, *replies):
    """The first requests get these replies, where None is the right one."""
    queued = list(replies)
    arxiv.site["/api/query"] = lambda request: (queued and queued.pop(0)) or arxiv(request)


def set_history(*, began, last_run, swept):
    now = timezone.now().replace(second=0, microsecond=0)
    plan = ReadingPlan(
        *(now - timedelta(days=days) for days in (began, last_run, swept)), windows=()
    )
    ScraperSetting.objects.update(cursor=plan.as_cursor())


def test_the_first_run_pages_through_fourteen_days(arxiv):
    arxiv.site["/robots.txt"] = "User-agent: *\nDisallow: /"
    arxiv.add(days_ago=15)
    paper = arxiv.add(7)

    assert run() == {"new": 7}
    article = Article.objects.get(title=paper.title)
    assert article.url == f"https://arxiv.org/abs/{paper.id}"
    assert (article.source, article.content) == ("arxiv", f"The abstract of {paper.title}.")
    assert article.metadata["text_source"] == "abstract"
    assert (article.arxiv.arxiv_id, article.arxiv.authors) == (paper.id, ["A. Author"])
    assert not article.arxiv.pdf_available
    assert [request.query["start"] for request in arxiv.site.requests] == ["0", "3", "6"]
    query = arxiv.site.requests[0].query["search_query"]
    assert query.startswith('(ti:"digital twin" OR cat:cs.AI) AND submittedDate:[')


def test_a_new_version_is_the_same_paper_and_a_late_one_is_found(arxiv):
    paper = arxiv.add()
    run()
    paper.version, paper.title = 2, "Retitled"
    arxiv.add(days_ago=10)

    assert run() == {"new": 1, "duplicate_needs_analysis": 1}


def test_short_and_empty_pages_lose_nothing(arxiv):
    arxiv.add(6)
    answer_in_turn(arxiv, arxiv.reply(arxiv.papers[-1:], 6), arxiv.reply([], 6))
    assert run() == {"new": 6}


def test_a_total_that_is_too_high_fails_the_run_but_bars_no_later_paper(arxiv, monkeypatch):
    monkeypatch.setattr(scraper, "TRIES", 1)

    def overcount(request):
        reply = arxiv(request)
        return Reply(re.sub(r"(?<=totalResults>)\d+", lambda n: str(int(n[0]) + 1), reply.body))

    arxiv.site["/api/query"] = overcount
    for _ in range(5):
        arxiv.add()
        counts = run()
        assert (counts["new"], counts["failed"]) == (1, 1)
    assert len(ScraperSetting.objects.get().cursor["windows"]) == scraper.STALLS_BEFORE_GIVING_UP


def test_a_paper_pushed_out_by_a_tie_is_found(arxiv):
    arxiv.add(5)
    first, second, third, fourth, fifth = reversed(arxiv.papers)
    fourth.submitted = third.submitted
    answer_in_turn(arxiv, arxiv.reply([first, second, third], 5), arxiv.reply([third, fifth], 5))
    assert run() == {"new": 5}


def test_a_window_past_the_cap_is_split(arxiv, monkeypatch):
    monkeypatch.setattr(scraper, "RESULT_CAP", 4)
    for days in (1, 4, 8, 12):
        arxiv.add(3, days_ago=days)

    assert run() == {"new": 12}
    assert all(int(request.query["start"]) < 4 for request in arxiv.site.requests)


def test_a_server_that_repeats_itself_does_not_hold_the_run(arxiv):
    arxiv.add(2, days_ago=400)
    arxiv.site["/api/query"] = arxiv.reply(arxiv.papers, 100_000)
    assert run() == {"new": 2}


@pytest.mark.parametrize(
    ("began", "swept", "found"), [(200, 1, 0), (200, 8, 2), (30, 8, 1)], ids=str
)
def test_a_weekly_sweep_reaches_ninety_days_but_not_before_the_start(arxiv, began, swept, found):
    for days in (20, 85, 150):
        arxiv.add(days_ago=days)
    set_history(began=began, last_run=1, swept=swept)
    assert run().get("new", 0) == found


def test_a_long_outage_leaves_no_gap(arxiv):
    arxiv.add(days_ago=130)
    set_history(began=400, last_run=120, swept=120)
    assert run() == {"new": 1}


@pytest.mark.parametrize("status", [406, 429, 503])
def test_throttling_is_waited_out(arxiv, status):
    arxiv.add()
    answer_in_turn(arxiv, Reply("Rate exceeded.", status))
    assert run() == {"new": 1}


def test_a_failed_run_keeps_what_it_had_and_the_next_finishes(arxiv):
    arxiv.add(5)
    answer_in_turn(arxiv, None, *[Reply("Rate exceeded.", 429)] * scraper.TRIES)

    assert run() == {"new": 3, "failed": 1}
    assert ScraperSetting.objects.get().condition == Condition.RATE_LIMITED
    assert run()["new"] == 2


def test_an_error_reply_is_an_error_and_not_a_paper(arxiv):
    arxiv.site["/api/query"] = Reply(
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>https://arxiv.org/api/errors#x</id>'
        "<title>Error</title><summary>The query makes no sense.</summary></entry></feed>",
        status=400,
    )
    assert run() == {"failed": 1}
    assert "The query makes no sense" in ScraperSetting.objects.get().last_error


def test_pdfs_become_sections_and_the_run_says_how_long_they_take(arxiv):
    arxiv.site[f"/pdf/{arxiv.add().id}"] = PDF
    ScraperSetting.objects.update(fetch_pdf=True)

    assert "1 PDF to fetch" in collect(ScraperSetting.objects.all()).notices[0]
    run()

    paper = ArxivMetadata.objects.get()
    assert (paper.pdf_available, list(paper.sections)) == (True, ["Introduction", "Conclusion"])
    assert len(arxiv.site.hits("/pdf/")) == 1


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        ("/pdf/2613.00001", Reply(status=404), "404"),
        ("/pdf/2613.00001", Reply(PDF.body[:200]), "PDF"),
        ("/pdf/2613.00001", Reply(make_pdf("Hidden", password="x")), "password"),
        ("/robots.txt", "User-agent: *\nDisallow: /pdf", "robots.txt"),
    ],
    ids=["missing", "broken", "encrypted", "barred"],
)
def test_a_paper_without_a_readable_pdf_is_stored_with_the_cause(arxiv, path, reply, cause):
    arxiv.add()
    arxiv.site[path] = reply
    ScraperSetting.objects.update(fetch_pdf=True)

    assert run() == {"new": 1}
    run()

    article = Article.objects.get()
    assert not article.arxiv.pdf_available
    assert cause in article.metadata["pdf_error"]
    assert FailedTask.objects.get().attempts == 1


def test_a_paper_is_stored_at_once_and_a_retry_attaches_its_sections(arxiv):
    path = f"/pdf/{arxiv.add().id}"
    arxiv.site[path] = Reply(status=503)
    ScraperSetting.objects.update(fetch_pdf=True)
    assert run() == {"new": 1, "failed": 1}

    arxiv.site[path] = PDF
    run()

    article = Article.objects.get()
    assert article.arxiv.pdf_available
    assert "pdf_error" not in article.metadata
    assert not FailedTask.objects.unresolved().exists()


def test_a_paper_that_came_through_a_feed_gains_its_metadata_and_pdf(site, arxiv):
    link = "http://export.arxiv.org/abs/2613.00001v3"
    site["/feed"] = feed(item(link, "Heard of a paper", "Look."))
    SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    run()
    site[f"/pdf/{arxiv.add().id}"] = PDF
    ScraperSetting.objects.filter(source_type="arxiv").update(fetch_pdf=True)

    assert run() == {"duplicate_needs_analysis": 1}
    assert Article.objects.get().arxiv.pdf_available


def test_a_paper_that_another_source_stores_meanwhile_still_gets_its_pdf(site, arxiv):
    paper = arxiv.add()
    site[f"/pdf/{paper.id}"] = PDF
    ScraperSetting.objects.update(fetch_pdf=True)

    def store_between_the_pages(request):
        if request.query["start"] != "0" and not Article.objects.exists():
            ArticleFactory(url=f"https://arxiv.org/abs/{paper.id}")
        connection.close()
        return arxiv.reply([paper], total=2)

    site["/api/query"] = store_between_the_pages
    run()
    assert ArxivMetadata.objects.get().pdf_available


def test_a_page_of_nothing_but_new_papers_is_no_gap(arxiv):
    arxiv.add(days_ago=10)
    run()
    arxiv.add(7)
    run()
    assert not ScraperSetting.objects.get().gap
