"""What teaches the ranking, and what it makes of it."""

import pytest

from processing.models import Article, Topic
from processing.models.ranking import Score
from processing.ranking.tasks import keep_up
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import ArticleFactory, TopicFactory, UserFactory
from tests.processing.ranking.conftest import queue, score_of


@pytest.mark.parametrize(
    "fields",
    [{"description": "Sharp saws"}, {"keywords": ["saw*", "-bees"]}, {"search": "saws -bees"}],
    ids=str,
)
def test_before_any_verdict_the_topics_own_words_rank(stock, fields):
    articles = stock(topic := TopicFactory(**fields))
    keep_up()
    assert set(queue(topic)[:3]) == set(articles["saws"])
    assert score_of(articles["saws"][0]).words[0] == "saws"


def test_each_topic_learns_from_its_own_verdicts(stock, judge):
    first, second, untaught = TopicFactory.create_batch(3)
    one, other, _ = stock(first), stock(second), stock(untaught)
    judge(one["pumps"][0]), judge(other["saws"][0])
    keep_up()
    assert set(queue(first)[:2]) == set(one["pumps"][1:])
    assert set(queue(second)[:2]) == set(other["saws"][1:])
    assert not Score.objects.filter(article__topic=untaught)
    assert len(queue()) == 25


def test_articles_without_a_topic_learn_from_all_verdicts(stock, judge):
    strays = stock()
    judge(stock(TopicFactory())["saws"][0])
    keep_up()
    assert set([article for article in queue() if not article.topic][:3]) == set(strays["saws"])


def test_dismissals_alone_sink_what_is_like_them(stock, judge):
    articles = stock()
    judge(articles["bees"][0], "not_relevant")
    keep_up()
    assert set(queue()[-2:]) == set(articles["bees"][1:])


def test_verdicts_outweigh_the_description(stock, judge):
    articles = stock(topic := TopicFactory(description="Bees and other things"))
    for liked, disliked in zip(articles["saws"][:2], articles["bees"], strict=False):
        judge(liked), judge(disliked, "not_relevant")
    keep_up()
    assert queue(topic)[0] == articles["saws"][2]


def test_a_models_verdict_and_an_unread_dismissal_teach_no_more_than_waiting(stock):
    articles = stock(topic := TopicFactory(description="honey and timber"))
    keep_up()
    before = score_of(articles["bees"][2]).value

    decisions.record_model_analysis(articles["pumps"][0], Findings("relevant"), model_name="tiny")
    decisions.dismiss(Article.objects.filter(pk=articles["bees"][1].pk), UserFactory())
    Topic.objects.filter(pk=topic.pk).update(description="honey and timber.")  # it learns again
    keep_up()

    assert score_of(articles["bees"][2]).value == before


@pytest.mark.parametrize(
    ("liked", "others", "word"),
    [
        (["蜜蜂在采花", "蜜蜂很忙"], ["水泵坏了", "新的水泵", "今天下雨"], "蜜蜂"),
        (["Пчеловоды рады", "Совет пчеловодам"], ["Насос сломан", "Новый насос"], "пчеловодам"),
        (["Das Öl ist teuer", "Kein Öl mehr"], ["Die Säge ist alt", "Eine neue Säge"], "öl"),
        (["मधुमक्खी का घर", "छोटी मधुमक्खी"], ["पानी का पंप", "नया पंप"], "मधुमक्खी"),
    ],
    ids=["Chinese", "Russian", "German", "Hindi"],
)
def test_it_learns_in_any_language(stock, judge, liked, others, word):
    articles = stock(subjects={"others": others, "liked": liked})
    judge(articles["liked"][0])
    keep_up()
    assert queue()[0] == articles["liked"][1]
    assert word in score_of(articles["liked"][1]).words


def test_an_author_can_lift_an_article(stock, judge):
    stock()
    first, second = (ArticleFactory(title=t, content="", authors=["Sample Desk"]) for t in "xy")
    judge(first)
    keep_up()
    assert (queue()[0], score_of(second).words) == (second, ["Sample Desk"])


@pytest.mark.parametrize("description", ["", "!", "unheard"])
@pytest.mark.parametrize("verdict", ["relevant", "not_relevant"])
def test_articles_with_nothing_in_common_still_get_a_score(db, judge, description, verdict):
    topic = TopicFactory(description=description)
    first, second = (ArticleFactory(title=title, content="", topic=topic) for title in ("", "?"))
    judge(first, verdict)
    keep_up()
    assert -10 < score_of(second).value < 10
