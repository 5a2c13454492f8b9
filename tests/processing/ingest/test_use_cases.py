import pickle
import threading
from collections import Counter
from dataclasses import replace
from functools import partial

import pytest
from django.db import connection, transaction

from processing.events import ArticleOutcome, article_processed, article_scraped
from processing.ingest import storage
from processing.ingest.dedup import DedupService
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Article, ArxivMetadata, FailedTask, Stage
from processing.text.preparation import prepare
from tests.factories import AnalysisFactory, EventFactory, TopicFactory
from tests.processing.search.asking import titles

pytestmark = pytest.mark.django_db(transaction=True)

execute = ProcessScrapedArticleUseCase().execute
SECTIONS = {"Zebras first": "z", "A": "a", "Middle": "m"}


def paper(**metadata):
    metadata = {"arxiv_id": "2613.00001", "pdf_available": True, "sections": SECTIONS} | metadata
    return EventFactory(source_type="arxiv", authors=("A. Author",), metadata=metadata)


@pytest.fixture
def heard():
    articles = []

    def listen(event, **kwargs):
        articles.append(event.article)

    article_processed.connect(listen)
    yield articles
    article_processed.disconnect(listen)


def test_an_unknown_url_is_stored_and_forwarded(heard):
    event = EventFactory(topic_id=TopicFactory().pk, keywords=("wheat",), metadata={"a": 1})

    assert execute(event) == ArticleOutcome.NEW

    article = DedupService().find_existing(event.url.upper() + "/#top")
    assert heard == [article]
    assert (article.title, article.content) == (event.title, event.content)
    assert (article.source, article.origin.name) == ("rss", event.source)
    assert article.topic_id == event.topic_id
    assert article.metadata == {"a": 1, "keywords": ["wheat"]}
    assert article.scraped_at
    assert not ArxivMetadata.objects.exists()


def test_a_known_url_without_analysis_is_forwarded_from_the_stored_copy(heard):
    first = EventFactory()
    execute(first)

    assert execute(EventFactory(url=first.url)) == ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS
    assert [article.content for article in heard] == [first.content] * 2
    assert Article.objects.count() == 1


def test_a_known_url_with_analysis_is_dropped(heard):
    article = AnalysisFactory().article

    assert execute(EventFactory(url=article.url)) == ArticleOutcome.DUPLICATE
    assert not heard


def test_a_storage_error_is_logged_and_spares_the_rest_of_the_batch(heard):
    events = [EventFactory(), EventFactory(metadata={"bad": object()}), EventFactory(url="")]

    [(_, outcomes)] = article_scraped.send(None, events=events)

    assert outcomes == [ArticleOutcome.NEW, ArticleOutcome.FAILED, ArticleOutcome.FAILED]
    assert [article.url for article in heard] == [events[0].url]
    assert "not JSON serializable" in FailedTask.objects.get(url=events[1].url).cause
    assert FailedTask.objects.filter(stage=Stage.STORE).count() == 2


def test_one_url_twice_in_a_batch_is_stored_once():
    event = EventFactory()
    outcomes = ProcessScrapedArticleUseCase().execute_many([event, event])
    assert outcomes == [ArticleOutcome.NEW, ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS]


def test_a_requeued_paper_carries_its_stored_sections_in_order(heard):
    event = paper()
    execute(event)
    execute(EventFactory(url=event.url))

    assert list(heard[1].metadata["sections"].items()) == list(SECTIONS.items())
    stored = Article.objects.get()
    assert "sections" not in stored.metadata
    assert (stored.arxiv.arxiv_id, stored.arxiv.authors) == ("2613.00001", ["A. Author"])


def test_a_paper_and_its_metadata_are_saved_together_or_not_at_all():
    assert execute(paper(sections={"bad": object()})) == ArticleOutcome.FAILED
    assert not Article.objects.exists()


def test_a_paper_first_seen_in_a_feed_gains_its_metadata():
    event = paper()
    execute(EventFactory(url=event.url))
    execute(event)
    assert Article.objects.get().arxiv.arxiv_id == "2613.00001"


def test_a_deleted_article_stays_deleted(heard):
    event = EventFactory()
    execute(event)
    Article.objects.all().delete()

    assert execute(event) == ArticleOutcome.DUPLICATE
    assert len(heard) == 1
    assert not Article.objects.exists()


def test_the_loser_of_a_race_gets_a_duplicate():
    event = EventFactory(origin_id=AnalysisFactory().article.origin_id)
    outcomes, start = Counter(), threading.Barrier(4)

    def race():
        start.wait()
        outcomes.update([execute(event)])
        connection.close()

    racers = [threading.Thread(target=race) for _ in range(4)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()

    assert outcomes == {ArticleOutcome.NEW: 1, ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS: 3}


def test_receivers_hear_only_after_the_commit(heard):
    with transaction.atomic():
        execute(EventFactory())
        assert not heard
    assert heard


def test_a_receiver_that_raises_harms_nobody_and_is_logged_until_it_works(request):
    def jam(reason, **kwargs):
        raise RuntimeError(reason)

    broken = partial(jam, "out of toner")
    article_processed.connect(broken)
    heard = request.getfixturevalue("heard")
    event = EventFactory()

    assert execute(event) == ArticleOutcome.NEW
    assert heard == [Article.objects.get()]
    assert "out of toner" in FailedTask.objects.unresolved().get(stage=Stage.RECEIVER).cause

    article_processed.disconnect(broken)
    execute(event)
    assert not FailedTask.objects.unresolved().exists()


def test_text_that_a_database_would_refuse_is_cleaned():
    dirty = "a\0b\ud800c"
    event = paper(sections={dirty: dirty}, note=[dirty, float("nan")])
    execute(EventFactory(**vars(event) | {"title": dirty, "content": dirty, "authors": (dirty,)}))

    article = Article.objects.get()
    assert (article.title, article.content, article.authors) == ("abc", "abc", ["abc"])
    assert article.metadata["note"] == ["abc", None]
    assert article.arxiv.sections == {"abc": "abc"}


def test_text_past_the_limit_is_cut_and_marked():
    execute(EventFactory(content="word " * storage.LONGEST_CONTENT))

    article = Article.objects.get()
    assert len(article.content) == storage.LONGEST_CONTENT
    assert article.metadata["truncated"]


def test_an_article_whose_topic_was_deleted_meanwhile_is_stored():
    topic = TopicFactory()
    event = EventFactory(topic_id=topic.pk)
    topic.delete()
    assert execute(event) == ArticleOutcome.NEW


def test_a_known_paper_gains_what_arxiv_has_since_been_told():
    event = paper(comment="9 pages", categories=["cs.CL"])
    execute(event)
    later = paper(comment="Accepted at X", doi="10.5555/1", text_source="other")
    execute(replace(later, url=event.url))

    metadata = Article.objects.get().metadata
    assert metadata["comment"] == "Accepted at X"
    assert (metadata["doi"], metadata["categories"]) == ("10.5555/1", ["cs.CL"])
    assert "text_source" not in metadata


@pytest.mark.parametrize("prepared_from", ["An otter\0.", "Some other text."])
def test_work_done_elsewhere_is_used_only_for_the_text_that_it_was_done_on(prepared_from):
    prepared = pickle.loads(pickle.dumps(prepare(prepared_from)))
    execute(EventFactory(title="Note", content="An otter\0.", prepared=prepared))
    assert Article.objects.get().content == "An otter."
    assert (titles("otter"), titles("other")) == (["Note"], [])


def test_a_deleted_article_may_return_under_its_id():
    execute(EventFactory(content="heron"))
    pk = Article.objects.get().pk
    with transaction.atomic():
        Article.objects.all().delete()
        assert execute(EventFactory(title="Back", content="otter", article_id=pk)) == "new"
    assert (titles("otter"), titles("heron")) == (["Back"], [])
