from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from processing.models import Analysis, Article
from processing.review import decisions
from processing.review.findings import Findings
from processing.review.receivers import cover_late_copies
from processing.review.splitting import split
from processing.review.undo import undo
from tests.factories import ArticleFactory, UserFactory

pytestmark = pytest.mark.django_db

WRITTEN = Findings("relevant", "A summary.", ["One point"], ["tides"])
DISMISSED = Findings("not_relevant")


def saved(article):
    return Analysis.objects.get(article=article)


def awaiting():
    flagged = set(Article.objects.filter(awaiting=True))
    assert flagged == set(Article.objects.filter(analysis=None))
    return flagged


def draft(article):
    return decisions.record_model_analysis(article, WRITTEN, model_name="small", prompt_tokens=90)


def test_one_decision_covers_every_copy(story, user):
    other = ArticleFactory()
    decisions.decide(story[1], user, WRITTEN)
    assert [Findings.of(saved(copy)) for copy in story] == [WRITTEN] * 3
    assert [saved(copy).inherited for copy in story] == [True, False, True]
    assert awaiting() == {other}


def test_the_author_outlives_the_user(story, user):
    decisions.decide(story[0], user, WRITTEN)
    user.delete()
    assert saved(story[2]).author == user.username
    assert not saved(story[2]).to_check


def test_a_decision_that_was_not_seen_is_not_replaced(story, user):
    first = decisions.decide(story[0], user, WRITTEN)
    second = decisions.decide(story[0], user, WRITTEN, seen=first.decision)
    for seen in (None, first.decision):
        with pytest.raises(decisions.Conflict, match=f"{user.username} has already marked"):
            decisions.decide(story[1], UserFactory(), DISMISSED, seen=seen)
    assert {saved(copy).decision for copy in story} == {second.decision}


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_decisions_on_a_story_one_wins(story, user):
    together = Barrier(len(story))

    def attempt(copy):
        together.wait()
        try:
            return decisions.decide(copy, user, WRITTEN).decision
        except decisions.Conflict:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(story)) as threads:
        [winner] = filter(None, threads.map(attempt, story))
    assert {saved(copy).decision for copy in story} == {winner}


def test_a_model_overwrites_nothing(story, user):
    decisions.decide(story[0], user, DISMISSED)
    assert draft(story[1]) is None
    assert saved(story[1]).author == user.username

    article = ArticleFactory()
    assert draft(article).to_check
    assert draft(article) is None


def test_a_models_tokens_are_counted_on_one_copy(story):
    draft(story[0])
    assert [saved(copy).prompt_tokens for copy in story] == [90, 0, 0]


def test_a_verdict_keeps_the_models_text_and_undo_makes_it_a_draft_again(story, user):
    drafted = draft(story[0])
    checked = decisions.give_verdict(story[0], user, "not_relevant", seen=drafted.decision)
    after = saved(story[1])
    assert (after.summary, after.model_name, after.to_check) == ("A summary.", "small", False)

    undo(checked.decision, user)
    restored = saved(story[0])
    assert (Findings.of(restored), restored.to_check) == (WRITTEN, True)
    assert (restored.decision, restored.prompt_tokens) == (drafted.decision, 90)


def test_undo_goes_back_one_decision_at_a_time(story, user):
    first = decisions.decide(story[0], user, WRITTEN)
    second = decisions.decide(story[1], user, DISMISSED, seen=first.decision)
    undo(second.decision, user)
    assert Findings.of(saved(story[2])) == WRITTEN
    undo(first.decision, user)
    assert awaiting() == set(story)


def test_undo_leaves_other_peoples_work_alone(story, user):
    colleague = UserFactory()
    first = decisions.decide(story[0], user, DISMISSED)
    second = decisions.decide(story[0], colleague, WRITTEN, seen=first.decision)
    for decision in (first.decision, second.decision):
        with pytest.raises(decisions.Conflict):
            undo(decision, user)

    user.delete()
    undo(second.decision, colleague)
    assert (saved(story[0]).author, saved(story[0]).user) == (user.username, None)


def test_bulk_dismissal_takes_whole_stories_that_await_and_is_undone_whole(
    story, user, monkeypatch
):
    monkeypatch.setattr(decisions, "STORIES_AT_ONCE", 2)
    *singles, decided, unchosen = ArticleFactory.create_batch(4)
    decisions.decide(decided, UserFactory(), WRITTEN)
    chosen = Article.objects.exclude(pk__in=[unchosen.pk, story[0].pk])

    decision, count = decisions.dismiss(chosen, user)

    assert (count, awaiting(), saved(decided).verdict) == (3, {unchosen}, "relevant")
    undo(decision, user)
    assert awaiting() == {*story, *singles, unchosen}


def test_a_late_copy_takes_the_storys_decision_and_follows_its_undo(story, user):
    draft(story[0])
    decision = decisions.give_verdict(story[0], user, "not_relevant").decision
    late, lone = ArticleFactory(story=story[0].story), ArticleFactory()

    cover_late_copies([late, lone])

    assert (late.awaiting, late.analysis.author, awaiting()) == (False, user.username, {lone})
    undo(decision, user)
    assert saved(late).to_check
    assert saved(late).inherited


@pytest.mark.parametrize(("parted", "back_in_the_queue"), [(0, [1, 2]), (1, [1])])
def test_after_a_split_the_decision_stays_with_what_was_read(
    story, user, parted, back_in_the_queue
):
    decisions.decide(story[0], user, WRITTEN)
    split(story[parted], user)
    assert awaiting() == {story[number] for number in back_in_the_queue}
    assert Article.objects.values("story").distinct().count() == 2


def test_a_decision_does_not_follow_a_copy_that_was_split_off_meanwhile(story, user):
    split(Article.objects.get(pk=story[0].pk), user)
    decisions.decide(story[0], user, WRITTEN)
    assert awaiting() == set(story[1:])


def test_withdrawing_needs_the_current_decision(story, user):
    decision = decisions.decide(story[0], user, WRITTEN).decision
    with pytest.raises(decisions.Conflict):
        decisions.return_to_queue(story[1], user, seen=uuid4())
    decisions.return_to_queue(story[1], user, seen=decision)
    assert awaiting() == set(story)


def test_findings_are_tidied(user):
    messy = Findings("relevant", " A\0 summary. ", ["", "Two\nlines"], ["Tides", "tides ", " "])
    article = ArticleFactory()
    decisions.decide(article, user, messy)
    assert Findings.of(saved(article)) == Findings(
        "relevant", "A summary.", ["Two lines"], ["Tides"]
    )


@pytest.mark.parametrize(
    "part",
    [{"verdict": "maybe"}, {"summary": "x" * 20_001}, {"tags": ["x" * 101]}, {"tags": ["x"] * 101}],
)
def test_findings_past_a_limit_are_refused_by_field(user, part):
    with pytest.raises(ValidationError) as refusal:
        decisions.decide(ArticleFactory(), user, Findings(**{"verdict": "relevant"} | part))
    assert refusal.value.message_dict.keys() == part.keys()


def test_bulk_dismissal_overrules_a_model_but_keeps_its_text(story, user):
    draft(story[0])
    decision, count = decisions.dismiss(Article.objects.all(), user)
    assert (count, saved(story[0]).verdict, saved(story[0]).summary) == (
        1,
        "not_relevant",
        "A summary.",
    )
    undo(decision, user)
    assert saved(story[0]).to_check
