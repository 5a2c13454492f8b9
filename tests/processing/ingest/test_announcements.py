import pytest

from processing.events import (
    ArticleOutcome,
    analysis_saved,
    article_processed,
    article_scraped,
)
from processing.ingest.handlers import send_scraped
from processing.models import Analysis, Article, FailedTask, Stage
from tests.factories import AnalysisFactory, EventFactory

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def listen():
    connected = []

    def connect(signal, receiver):
        signal.connect(receiver)
        connected.append((signal, receiver))

    yield connect
    for signal, receiver in connected:
        signal.disconnect(receiver)


class Jammed:
    def __call__(self, **kwargs):
        raise RuntimeError("out of toner")


def test_a_receiver_can_tell_a_new_article_from_one_that_still_waits(listen):
    outcomes, event = [], EventFactory()
    listen(article_processed, lambda event, **kwargs: outcomes.append(event.outcome))
    send_scraped([event])
    send_scraped([event])
    assert outcomes == [ArticleOutcome.NEW, ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS]


def test_an_error_in_a_receiver_of_scraped_articles_is_logged(listen):
    listen(article_scraped, Jammed())
    event = EventFactory()

    assert send_scraped([event]) == [ArticleOutcome.NEW]

    failure = FailedTask.objects.unresolved().get(stage=Stage.RECEIVER, url=event.url)
    assert "out of toner" in failure.cause


def test_an_error_in_a_receiver_of_analyses_is_logged_and_the_others_hear(listen):
    heard = []
    listen(analysis_saved, Jammed())
    listen(analysis_saved, lambda event, **kwargs: heard.append((event.article, event.analysis)))

    analysis = AnalysisFactory()

    assert heard == [(analysis.article, analysis)]
    assert "out of toner" in FailedTask.objects.unresolved().get(stage=Stage.RECEIVER).cause


@pytest.mark.parametrize("times_listed", [1, 2])
def test_a_receiver_may_analyse_its_article_and_then_save_it(listen, times_listed):
    paper = EventFactory(source_type="arxiv", metadata={"sections": {"Method": "Lasers."}})

    def analyse(event, **kwargs):
        article = event.article
        Analysis.objects.create(article_id=article.pk, verdict="relevant")
        article.metadata["method"] = article.metadata["sections"]["Method"]
        article.save()
        article.metadata["again"] = article.metadata["sections"]["Method"]
        Article.objects.filter(pk=article.pk).update(metadata=article.metadata)

    send_scraped([paper] * (times_listed - 1))
    listen(article_processed, analyse)
    send_scraped([paper])

    stored = Article.objects.get()
    assert not stored.awaiting
    assert stored.metadata == {"method": "Lasers.", "again": "Lasers."}
