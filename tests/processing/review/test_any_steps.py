"""Whatever reviewers do to a story, undoing it all, step by step, retraces it exactly."""

import random
from uuid import uuid4

import pytest

from processing.models import Analysis, Article
from processing.review import decisions
from processing.review.findings import Findings
from processing.review.splitting import split
from processing.review.undo import undo
from tests.factories import ArticleFactory, UserFactory


def state():
    fields = ("verdict", "summary", "tags", "username", "unread", "decision", "inherited")
    columns = [f"analysis__{field}" for field in fields]
    return list(
        Article.objects.order_by("pk").values_list("story", "awaiting", "taggings__key", *columns)
    )


def take_a_step(chance, article, user):
    seen = Analysis.objects.filter(article=article).values_list("decision", flat=True).first()
    earlier = list(article.revisions.exclude(verdict="").order_by("pk"))
    match chance.choice(["write", "write", "return", "restore", "split", "dismiss"]):
        case "return" if seen:
            return decisions.return_to_queue(article, user, seen=seen)
        case "restore" if earlier:
            return decisions.restore(chance.choice(earlier), user, seen=seen)
        case "split":
            return split(article, user)
        case "dismiss" if not seen:
            return decisions.dismiss(Article.objects.filter(pk=article.pk), user)[0]
    findings = Findings("relevant", chance.choice("AB"), tags=[chance.choice("xy")])
    return decisions.decide(article, user, findings, seen=seen).decision


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(3))
def test_undo_retraces_any_steps(seed):
    chance, users = random.Random(seed), UserFactory.create_batch(2)
    copies, taken = ArticleFactory.create_batch(4, story=uuid4()), []
    for _ in range(15):
        before, user = state(), chance.choice(users)
        if step := take_a_step(chance, chance.choice(copies), user):
            taken.append((step, user, before))
        versions = Analysis.objects.values_list("article__story", "decision")
        assert len(set(versions)) == len(dict(versions))  # a story's copies agree
    for step, user, before in reversed(taken):
        undo(step, user)
        assert state() == before
