from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from processing.admin.review.history import history_of
from processing.ingest.storage import replace_text
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Article
from processing.stories import comparison, detach, grouping
from tests.factories import AnalysisFactory, EventFactory, OriginFactory
from tests.processing.stories.prose import CHINESE, LATIN, Writer

pytestmark = pytest.mark.django_db

TEXT = Writer(seed=2).text(300)


def store(*contents, **fields):
    events = [EventFactory(content=content, title="News", **fields) for content in contents]
    assert set(ProcessScrapedArticleUseCase().execute_many(events)) == {"new"}
    stored = Article.objects.in_bulk([event.url_hash for event in events], field_name="url_hash")
    return [stored[event.url_hash] for event in events]


def stories(articles):
    return [article.story for article in articles]


@pytest.mark.parametrize(
    ("vocabulary", "length", "count"),
    [(LATIN, 150, 60), (LATIN, 3000, 8), (CHINESE, 300, 40)],
    ids=["short", "long", "Chinese"],
)
def test_copies_that_are_cut_edited_and_introduced_join_their_originals(vocabulary, length, count):
    writer = Writer(vocabulary)
    texts = [writer.words(length) for _ in range(count)]
    originals = store(*map(writer.join, texts))
    changed = (writer.words(30) + writer.edited(writer.cut(words)) for words in texts)
    copies = store(*map(writer.join, changed), source="Another source")
    assert len(set(stories(originals))) == count
    assert sum(a.story == b.story for a, b in zip(originals, copies, strict=True)) >= 0.95 * count


def test_copies_in_one_batch_share_a_story():
    assert len(set(stories(store(*[TEXT] * 40)))) == 1


@pytest.mark.parametrize("teaser", ["", Writer().text(60)], ids=["empty", "short"])
def test_teasers_are_never_grouped(teaser):
    assert len(set(stories(store(teaser, teaser)))) == 2


def test_a_copy_is_found_among_a_templates_posts_with_few_comparisons(monkeypatch):
    writer = Writer()
    posts = [f"{writer.text(40)} {TEXT}" for _ in range(120)]
    stored = store(*posts[:60]) + store(*posts[60:])
    assert len(set(stories(stored))) == len(posts)

    compared, are_copies = [], comparison.are_copies
    monkeypatch.setattr(
        comparison, "are_copies", lambda *two: compared.append(1) or are_copies(*two)
    )
    copies = store(*(f"{post} By Sample Desk" for post in posts[::10]))
    assert stories(copies) == stories(stored[::10])
    assert len(compared) <= grouping.MOST_COMPARED * len(copies)


def test_a_post_that_is_all_boilerplate_does_not_swallow_the_others():
    writer = Writer()
    posts = [f"{writer.text(40)} {TEXT}" for _ in range(20)]
    assert len(set(stories(store(*posts[:2], TEXT, *posts[2:])))) == len(posts)


def test_the_number_of_queries_does_not_grow_with_the_batch():
    writer, origin, counts = Writer(), OriginFactory(), set()
    for size in (2, 20):
        texts = [writer.text(150) for _ in range(size)]
        with CaptureQueriesContext(connection) as queries:
            store(*texts, origin_id=origin.pk)
        counts.add(len(queries))
    assert len(counts) == 1


def test_a_late_copy_gets_the_storys_decision():
    AnalysisFactory(article=store(TEXT)[0], summary="Read already")
    [copy] = store(TEXT)
    assert (copy.awaiting, copy.analysis.summary) == (False, "Read already")


def test_a_detached_copy_has_a_story_of_its_own():
    first, second, third = store(TEXT, TEXT, TEXT)
    detach(second)
    assert Article.objects.get(story=second.story) == second
    assert set(Article.objects.filter(story=first.story)) == {first, third}


def test_a_story_outlives_its_first_copies():
    *deleted, kept = store(*[TEXT] * 6)
    Article.objects.filter(pk__in=[article.pk for article in deleted]).delete()
    assert store(TEXT)[0].story == kept.story


def test_replaced_text_is_what_later_copies_are_compared_with():
    better = Writer().text(300)
    [article] = store(TEXT)
    replace_text(EventFactory(url=article.url, title="News", content=better))
    of_old, of_new = store(TEXT, better)
    assert of_old.story != article.story == of_new.story


def test_a_copy_whose_page_turns_out_to_be_another_article_is_not_hidden_by_the_story():
    AnalysisFactory(article=(first := store(TEXT)[0]))
    [second] = store(TEXT)
    replace_text(EventFactory(url=second.url, title="News", content=Writer().text(300)))
    first, second = (Article.objects.get(pk=each.pk) for each in (first, second))
    assert second.story != first.story
    assert (first.awaiting, second.awaiting) == (False, True)
    assert (history_of(second)[0].who, history_of(second)[0].deed) == (
        "A new text",
        "split the story",
    )


def test_a_copy_whose_new_text_is_still_a_copy_stays_in_its_story():
    first, second = store(TEXT, TEXT)
    replace_text(EventFactory(url=second.url, title="News", content=f"{Writer().text(30)} {TEXT}"))
    assert Article.objects.filter(story=first.story).count() == 2


@pytest.mark.django_db(transaction=True)
def test_two_runs_that_store_copies_at_once_agree_on_the_story():
    writer, together = Writer(), Barrier(2, timeout=20)
    texts = [writer.text(150) for _ in range(5)]

    def run(origin):
        try:
            return [
                (together.wait(), store(text, origin_id=origin.pk)[0].story)[1] for text in texts
            ]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as runs:
        one, other = runs.map(run, OriginFactory.create_batch(2))
    assert one == other
