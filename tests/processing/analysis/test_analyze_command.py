from datetime import timedelta
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from processing.analysis.jobs import MAX_ATTEMPTS
from processing.analysis.tasks import analyse_due
from processing.models import Analysis
from tests.factories import ArticleFactory
from tests.processing.analysis.conftest import arrive, completion


def analyze(*arguments):
    output = StringIO()
    call_command("analyze", *arguments, stdout=output, stderr=output)
    return output.getvalue()


def test_it_works_through_the_backlog_newest_first(llm):
    ArticleFactory(title="Older", scraped_at=timezone.now() - timedelta(days=1))
    ArticleFactory(title="Newer")
    assert analyze("--limit", "1") == "relevant      Newer\n1 analysed, with 120 tokens.\n"
    assert "Older" in analyze()
    assert analyze() == "0 analysed, with 0 tokens.\n"


def test_it_takes_the_article_lists_filters(llm):
    wanted, _ = ArticleFactory(origin__name="Harbour news"), ArticleFactory()
    analyze("--source", "harbour news")
    assert Analysis.objects.get().article == wanted


@pytest.mark.parametrize(
    ("url", "arguments", "named"),
    [("", [], "GLEANERY_LLM_URL"), ("http://llm.test/v1", ["--limit", "0"], "--limit")],
)
def test_a_wrong_call_exits_with_2(llm, settings, url, arguments, named):
    settings.GLEANERY_LLM_URL = url
    with pytest.raises(CommandError, match=named) as raised:
        analyze(*arguments)
    assert raised.value.returncode == 2


def test_a_failure_is_named_and_the_next_run_does_not_wait(llm, capsys):
    llm.replies = [(500, {}, "Out of memory")]
    article = ArticleFactory()
    with pytest.raises(CommandError, match="1 could not be analysed"):
        call_command("analyze")
    assert f"{article.url}: The LLM server answered 500. Out of memory" in capsys.readouterr().err
    assert "1 analysed" in analyze()


def test_repeated_runs_do_not_pay_for_ever(llm):
    llm.replies = [completion("?")] * MAX_ATTEMPTS
    ArticleFactory()
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(CommandError):
            analyze()
    assert "Choose Retry in the failure log" in analyze()
    assert len(llm.requests) == MAX_ATTEMPTS


def test_it_says_when_the_cap_stops_it(llm, settings):
    settings.GLEANERY_LLM_DAILY_TOKENS = 10
    ArticleFactory()
    assert "The daily cap of 10 tokens is reached" in analyze()
    assert not llm.requests


@pytest.mark.parametrize(("first", "second"), [(analyse_due, analyze), (analyze, analyse_due)])
def test_racing_a_worker_pays_for_a_story_once(llm, first, second):
    story = uuid4()
    arrive(story=story), arrive(story=story)
    llm.replies = [lambda: second() and None]
    first()
    assert (len(llm.requests), Analysis.objects.count()) == (1, 2)


def test_an_interrupted_run_can_be_repeated_at_once(llm):
    llm.replies = [KeyboardInterrupt()]
    ArticleFactory()
    with pytest.raises(CommandError, match="Interrupted"):
        analyze()
    assert "1 analysed" in analyze()
