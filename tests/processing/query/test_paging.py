import random
from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError

from processing.models import Article
from processing.models.ranking import WHOLE_QUEUE, Score, WalkStep
from processing.query import by_time, paging
from processing.query.filters import ArticleFilter
from processing.query.paging import Cursor, Order, Walk
from tests.factories import AnalysisFactory, ArticleFactory, OriginFactory, TopicFactory

pytestmark = pytest.mark.django_db

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)
QUEUE = ArticleFilter(status="awaiting")


def ids(places):
    return [place.pk for place in places]


def paged(walk, size, backwards=False):
    """Follows cursors as text, as a browser would."""
    found, after = [], None
    while page := walk.places(after, size, backwards):
        found += ids(page)
        after = Cursor.parse(str(page[-1]))
    return found


def scored(*values):
    articles = ArticleFactory.create_batch(len(values))
    for article, value in zip(articles, values, strict=True):
        if value is not None:
            Score.objects.create(article=article, scope=WHOLE_QUEUE, value=value)
    return ids(articles)


@pytest.mark.parametrize("by", [{}, {"topic": "T"}, {"source": "S"}, {"topic": "T", "source": "S"}])
def test_dates_that_tie_or_are_missing_lose_no_article(by, monkeypatch):
    monkeypatch.setattr(paging, "IDS_AT_ONCE", 2)
    common = {"topic": TopicFactory(name="T"), "origin": OriginFactory(name="S")}
    times = [None, None, NOON, NOON, NOON, NOON + timedelta(1)]
    articles = [ArticleFactory(scraped_at=time, **common) for time in times]
    oldest = [*sorted(ids(articles[:2])), *sorted(ids(articles[2:5])), articles[5].pk]
    wanted = ArticleFilter(**by)

    assert paged(Walk(wanted, "oldest"), 1) == list(Walk(wanted, "oldest").ids()) == oldest
    assert paged(Walk(wanted, "newest"), 4) == oldest[::-1]
    assert paged(Walk(wanted, "newest"), 2, backwards=True) == oldest
    walk = Walk(wanted, "oldest")
    assert set(ids(walk.rest(walk.cursor_of(oldest[0])))) == set(oldest[1:])


def test_the_earliest_decision_comes_first_and_the_undecided_last():
    waiting = ArticleFactory().pk
    late, early = (AnalysisFactory(saved_at=NOON - timedelta(n)).article_id for n in (1, 2))

    assert paged(Walk(ArticleFilter(), "decided"), 1) == [early, late, waiting]
    assert paged(Walk(ArticleFilter(status="relevant"), "decided"), 1, True) == [late, early]


@pytest.mark.parametrize("order", ["oldest", "newest", "likely"])
def test_a_story_can_be_listed_once(order):
    first = ArticleFactory()
    copy = ArticleFactory(story=first.story, topic=TopicFactory(name="T"))

    assert paged(Walk(QUEUE, order, once_per_story=True), 5) == [first.pk]
    assert paged(Walk(ArticleFilter(topic="T"), order, once_per_story=True), 5) == [copy.pk]


def test_the_likeliest_come_first_and_the_unscored_last():
    unscored, low, high = scored(None, -1, 2)
    walk = Walk(QUEUE, Order.LIKELY)
    assert paged(walk, 2) == list(walk.ids()) == [high, low, unscored]


def test_paging_skips_and_repeats_nothing_while_scores_change():
    everything, shown, after = scored(*range(12), None), [], None
    shuffler = random.Random(1)

    while page := Walk(QUEUE, Order.LIKELY).places(after, 4):
        shown += ids(page)
        after = Cursor.parse(str(page[-1]))
        AnalysisFactory(article=Article.objects.get(pk=page[0].pk))
        for score in Score.objects.all():
            score.value = shuffler.random()
            score.save()

    assert sorted(shown) == sorted(everything)


def test_a_ranked_page_holds_still_and_the_next_follows_the_new_scores():
    first, second, third, fourth = scored(4, 3, 2, 1)
    walk = Walk(QUEUE, Order.LIKELY)
    page = walk.places(None, 2)

    Score.objects.filter(article=fourth).update(value=9)

    assert ids(walk.places(page[0].start, 2)) == [first, second]
    assert ids(walk.places(page[-1], 2)) == [fourth, third]
    assert ids(walk.places(walk.cursor_of(fourth, page[0]), 5, backwards=True)) == [second, first]
    assert set(ids(walk.rest(page[0]))) == {second, third, fourth}


def test_a_forgotten_ranked_list_is_refused_and_not_started_again():
    scored(1, 2)
    walk = Walk(QUEUE, Order.LIKELY)
    [place] = walk.places(None, 1)
    WalkStep.objects.all().delete()

    with pytest.raises(ValidationError, match="Start again"):
        walk.places(place, 1)


@pytest.mark.parametrize(("made", "used"), [("likely", "newest"), ("oldest", "decided")])
def test_a_cursor_of_another_order_is_refused(made, used):
    scored(1)
    [place] = Walk(QUEUE, made).places(None, 1)
    with pytest.raises(ValidationError, match="another order"):
        Walk(QUEUE, used).places(place, 1)


def test_what_is_written_later_follows_every_cursor_whatever_its_date():
    AnalysisFactory()
    walk = Walk(ArticleFilter(), paging.CHANGED)
    [last] = walk.places(None, 5)

    backdated = AnalysisFactory(saved_at=NOON)

    assert ids(walk.places(last, 5)) == [backdated.article_id]


def test_a_searched_queue_skips_nothing_as_it_is_cleared():
    everything, shown, after = ids(ArticleFactory.create_batch(7, content="otter")), [], None
    ArticleFactory()
    wanted = ArticleFilter(status="awaiting", search="otter")

    while page := Walk(wanted, paging.BEST, once_per_story=True).places(after, 3):
        shown, after = shown + ids(page), page[-1]
        AnalysisFactory(article=Article.objects.get(pk=page[0].pk))

    assert sorted(shown) == sorted(everything)


@pytest.mark.parametrize("tried", [1, 2, 40])
def test_a_search_by_date_lists_each_story_once_however_far_apart(tried, monkeypatch):
    monkeypatch.setattr(by_time, "TRIED_FOR_EACH", tried)
    articles = [
        ArticleFactory(content="otter" if letter == "x" else "", scraped_at=NOON + timedelta(day))
        for day, letter in enumerate("xxx......x.x..")
    ]
    ArticleFactory(content="otter", story=articles[0].story)
    matches = [article.pk for article in articles if article.content]
    wanted = ArticleFilter(search="otters")

    assert paged(Walk(wanted, "oldest", once_per_story=True), 2) == matches
    assert paged(Walk(wanted, "newest", once_per_story=True), 2) == matches[::-1]
    assert [Walk(wanted, "newest", once_per_story=True).count(most) for most in (3, 9)] == [3, 5]


@pytest.mark.parametrize("many", [1, 9])
def test_a_search_can_be_ranked(many, monkeypatch):
    monkeypatch.setattr(paging, "MANY_MATCHES", many)
    unscored, low, other, high = scored(None, 1, 2, 3)
    Article.objects.exclude(pk=other).update(content="otter")
    assert paged(Walk(ArticleFilter(search="otter"), "likely"), 2) == [high, low, unscored]
