import pytest

from processing.events import analysis_saved
from processing.models import Analysis, Article
from processing.models.analysis import Tagging
from processing.review import decisions
from processing.review.findings import Findings
from processing.review.importing import ImportedAnalysis, import_analyses
from processing.review.receivers import cover_late_copies
from processing.review.relevance import Relevance, relevance_of
from processing.review.splitting import split
from processing.review.undo import undo
from tests.factories import AnalysisFactory, ArticleFactory, UserFactory

pytestmark = pytest.mark.django_db


def summaries(articles):
    written = dict(Analysis.objects.values_list("article", "summary"))
    return [written.get(article.pk) for article in articles]


def stories():
    return Article.objects.values("story").distinct().count()


def test_a_split_gives_the_other_side_its_own_analysis_back(story, user):
    colleague = UserFactory()
    first = decisions.decide(story[0], colleague, Findings("relevant", "On A."))
    decisions.decide(story[2], user, Findings("not_relevant", "On C."), seen=first.decision)

    step = split(story[2], user)

    assert summaries(story) == ["On A.", "On A.", "On C."]
    assert Analysis.objects.get(article=story[1]).user == colleague
    undo(step, user)
    assert (summaries(story), stories()) == (["On C."] * 3, 1)


def test_a_split_is_not_undone_once_a_side_has_been_decided(story, user):
    step = split(story[2], user)
    decisions.decide(story[0], UserFactory(), Findings("relevant", "Since."))
    with pytest.raises(decisions.Conflict):
        undo(step, user)
    assert (summaries(story), stories()) == (["Since.", "Since.", None], 2)


def test_undoing_a_return_covers_a_copy_that_came_meanwhile(story, user):
    first = decisions.decide(story[0], user, Findings("relevant", "Kept."))
    step = decisions.return_to_queue(story[0], user, seen=first.decision)
    late = ArticleFactory(story=story[0].story)
    cover_late_copies([late])
    assert summaries([late]) == [None]
    undo(step, user)
    assert summaries([*story, late]) == ["Kept."] * 4


def test_dismissing_sets_aside_a_models_text_that_was_not_seen(story, user):
    decisions.record_model_analysis(story[0], Findings("relevant", "Unseen."), model_name="small")
    analysis = decisions.give_verdict(story[0], user, "not_relevant")
    assert (analysis.summary, analysis.model_name) == ("", "")
    assert story[0].revisions.filter(summary="Unseen.").exists()


def test_an_unread_dismissal_counts_in_no_share_until_someone_judges_it(user):
    article = ArticleFactory()
    step, _ = decisions.dismiss(Article.objects.all(), user)
    assert relevance_of([article.origin_id]) == {article.origin_id: Relevance(0, 0)}
    decisions.give_verdict(article, user, "not_relevant", seen=step)
    assert relevance_of([article.origin_id]) == {article.origin_id: Relevance(1, 0)}


def test_users_own_code_leaves_revisions_however_it_writes():
    article = ArticleFactory()
    [analysis] = Analysis.objects.bulk_create(
        [Analysis(article=article, verdict="relevant", summary="1")]
    )
    assert not Article.objects.get().awaiting
    first_decision = analysis.decision
    analysis.summary, analysis.tags = "2", ["Tides"]
    analysis.save()
    analysis.save()
    assert (analysis.decision != first_decision, Tagging.objects.get().key) == (True, "tides")
    Analysis.objects.update(summary="3")
    Analysis.objects.all().delete()
    assert [revision.summary for revision in article.revisions.order_by("pk")] == [
        "1",
        "2",
        "3",
        "",
    ]
    assert (Article.objects.get().awaiting, Tagging.objects.exists()) == (True, False)


def test_every_saved_analysis_is_announced_after_the_commit(
    story, user, django_capture_on_commit_callbacks
):
    heard = []

    def listen(event, **kwargs):
        heard.append((event.article, event.analysis.summary))

    analysis_saved.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        decisions.decide(story[0], user, Findings("relevant", "By hand."))
        own = AnalysisFactory(summary="By code.")
        assert not heard
    analysis_saved.disconnect(listen)
    assert sorted(heard, key=str) == sorted(
        [*((copy, "By hand.") for copy in story), (own.article, "By code.")], key=str
    )


def test_an_import_covers_a_story_keeps_its_credit_and_replaces_nothing(story):
    decided = AnalysisFactory(summary="Ours.")
    imported = [
        ImportedAnalysis(
            article.pk, Findings("relevant", "Theirs."), "ann", saved_at=decided.saved_at
        )
        for article in (story[1], decided.article)
    ]
    assert (import_analyses(imported), import_analyses(imported)) == (1, 0)
    assert summaries([*story, decided.article]) == ["Theirs."] * 3 + ["Ours."]
    original = Analysis.objects.get(username="ann", inherited=False)
    assert (original.article, original.saved_at) == (story[1], decided.saved_at)
