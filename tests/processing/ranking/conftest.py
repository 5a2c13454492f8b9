import pytest

from processing.models import Article
from processing.models.ranking import WHOLE_QUEUE, Score
from processing.query.filters import ArticleFilter
from processing.query.paging import Walk
from processing.review import decisions
from tests.factories import ArticleFactory, OriginFactory, UserFactory

SUBJECTS = {
    "bees": ["Bees leave the hive", "A hive of bees makes honey", "Honey from wild bees"],
    "pumps": ["Pumps lift the water", "Water runs through pumps", "Two pumps and a pipe"],
    "saws": ["Saws cut the timber", "Timber blunts most saws", "Old saws with new teeth"],
}


@pytest.fixture
def stock(db):
    """Stores an article for each title, and returns them by subject."""
    origin = OriginFactory()

    def store(topic=None, subjects=SUBJECTS):
        return {
            subject: [
                ArticleFactory(title=t, content="", topic=topic, origin=origin) for t in titles
            ]
            for subject, titles in subjects.items()
        }

    return store


@pytest.fixture
def judge(db):
    user = UserFactory()
    return lambda article, verdict="relevant": decisions.give_verdict(article, user, verdict)


def queue(topic=None):
    ids = list(Walk(ArticleFilter(status="awaiting", topic=topic and topic.name), "likely").ids())
    return [Article.objects.get(pk=pk) for pk in ids]


def score_of(article, scope=WHOLE_QUEUE):
    return Score.objects.filter(article=article, scope=scope).first()
