from processing.review import decisions
from processing.review.findings import Findings
from processing.review.relevance import Relevance, relevance_of
from tests.factories import ArticleFactory, OriginFactory, UserFactory


def test_only_peoples_verdicts_count(db, django_assert_num_queries):
    busy, quiet = OriginFactory.create_batch(2)
    user = UserFactory()
    *decided, drafted, _awaiting = ArticleFactory.create_batch(6, origin=busy)
    for article, verdict in zip(decided, ["relevant", *["not_relevant"] * 3], strict=True):
        decisions.give_verdict(article, user, verdict)
    decisions.record_model_analysis(drafted, Findings("relevant"), model_name="small")
    user.delete()

    with django_assert_num_queries(1):
        found = relevance_of([busy.pk, quiet.pk])

    assert found == {busy.pk: Relevance(reviewed=4, relevant=1), quiet.pk: Relevance()}
    assert str(found[busy.pk]) == "25% of 4"
    assert found[quiet.pk].share is None
