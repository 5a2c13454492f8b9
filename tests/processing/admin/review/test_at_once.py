"""Two reviewers at work on the same queue, each with a database connection of their own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client

from processing.models import Analysis, Article
from processing.models.revision import Revision, UndoEntry
from tests.factories import ArticleFactory, UserFactory
from tests.processing.admin.review.pages import LIST, SCRIPTED

STORIES = 10


@pytest.mark.django_db(transaction=True)
def test_of_two_reviewers_one_decides_each_story_and_the_other_is_told():
    stories = [ArticleFactory.create_batch(2, story=uuid4()) for _ in range(STORIES)]
    users = UserFactory.create_batch(2, group="Reviewers")
    together = Barrier(2, timeout=60)

    def review(user, verdict, copies):
        client, answers = Client(), []
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        for copy in copies:
            together.wait()
            url = f"{LIST}{copy.pk}/verdict/"
            answers.append(client.post(url, {"verdict": verdict}, headers=SCRIPTED))
        connection.close()
        return answers

    verdicts = ["relevant", "not_relevant"]
    with ThreadPoolExecutor(2) as threads:
        answers = list(threads.map(review, users, verdicts, zip(*stories, strict=True)))

    for copies, *pair in zip(stories, *answers, strict=True):
        statuses = [answer.status_code for answer in pair]
        assert sorted(statuses) == [200, 409]
        winner = statuses.index(200)
        standing = Analysis.objects.filter(article__in=copies).values_list("user", "verdict")
        assert list(standing) == [(users[winner].pk, verdicts[winner])] * 2
        assert f"{users[winner].username} has already marked" in pair[1 - winner].text
    assert (Revision.objects.count(), UndoEntry.objects.count()) == (2 * STORIES, STORIES)
    assert not Article.objects.filter(awaiting=True).exists()
