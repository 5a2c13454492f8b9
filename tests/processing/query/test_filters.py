from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import ValidationError

from processing.models import Article
from processing.query.filters import ArticleFilter
from tests.factories import AnalysisFactory, ArticleFactory, TopicFactory, UserFactory

pytestmark = pytest.mark.django_db


def kept(**values):
    return set(ArticleFilter(**values).apply(Article.objects.all()))


def test_an_empty_filter_keeps_everything():
    article = ArticleFactory()
    assert kept() == kept(topic="", status=None, search="  ") == {article}


def test_topic_and_source_go_by_name_in_any_case_or_by_id():
    article = ArticleFactory(topic=TopicFactory(name="Énergie"), origin__name="Straße")
    ArticleFactory()
    assert kept(topic=" éNERGIE") == kept(topic=str(article.topic_id)) == {article}
    assert kept(source="STRASSE") == kept(source=str(article.origin_id)) == {article}


def test_articles_with_no_topic_can_be_chosen():
    stray, filed = ArticleFactory(), ArticleFactory(topic=TopicFactory(name="None"))
    assert kept(topic="(none)") == kept(topic=" (None)") == {stray}
    assert kept(topic="none") == {filed}


def test_a_name_that_looks_like_an_id_is_a_name():
    other = ArticleFactory()
    article = ArticleFactory(origin__name=str(other.origin_id))
    assert kept(source=str(other.origin_id)) == {article}


def test_type_and_words_narrow_together():
    paper = ArticleFactory(source="arxiv", content="On tides.")
    ArticleFactory(source="arxiv")
    ArticleFactory(content="On tides.")
    assert kept(type="arXiv", search="tides") == {paper}


def test_each_status():
    awaiting = ArticleFactory()
    drafted = AnalysisFactory(model_name="small").article
    checked = AnalysisFactory(model_name="small", user=UserFactory()).article
    dismissed = AnalysisFactory(verdict="not_relevant", user=UserFactory()).article
    assert kept(status="awaiting") == {awaiting}
    assert kept(status="To check") == {drafted}
    assert kept(status="relevant") == {drafted, checked}
    assert kept(status="not-relevant") == {dismissed}


def test_a_period_holds_both_its_days_in_local_time(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    early, first, last, late = (
        ArticleFactory(scraped_at=datetime(2026, 5, day, hour, minute, tzinfo=UTC))
        for day, hour, minute in [(1, 14, 59), (1, 15, 0), (3, 14, 59), (3, 15, 0)]
    )
    assert kept(since="2026-05-02", until=date(2026, 5, 3)) == {first, last}
    assert kept(since="2026-05-03T15:00:00Z") == {late}
    assert kept(until=early.scraped_at) == {early}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"topic": "Tides"}, "no topic named “Tides”"),
        ({"source": "9" * 40}, "no source named"),
        ({"source": "a\0\ud800"}, "no source named"),
        ({"type": "podcast"}, "Choose from rss, arxiv, blog"),
        ({"status": "done"}, "is not a status"),
        ({"reviewer": "nobody"}, "no reviewer named"),
        ({"checked": "maybe"}, "neither yes nor no"),
        ({"since": "2026-02-30"}, "is not a date"),
        ({"until": "0001-01-01"}, "is not a date"),
        ({"since": "2026-05-02", "until": "2026-05-01"}, "before it starts"),
    ],
)
def test_a_value_that_means_nothing_is_named(values, message):
    with pytest.raises(ValidationError, match=message):
        kept(**values)


def test_analyses_are_chosen_by_tag_reviewer_verdict_and_who_wrote_them():
    ArticleFactory()
    drafted = AnalysisFactory(model_name="small", tags=["llm-agents"]).article
    dismissed = AnalysisFactory(verdict="not_relevant", user=UserFactory(username="Éva")).article
    imported = AnalysisFactory(username="gone", tags=["LLM agents", "other"]).article

    assert kept(tag="Llm Agents") == {drafted, imported}
    assert kept(tag="llm") == set()
    assert (kept(reviewer="éva"), kept(reviewer="GONE")) == ({dismissed}, {imported})
    assert kept(status="to_check", verdict="relevant") == kept(checked=False) == {drafted}
    assert kept(checked="yes") == {dismissed, imported}
    assert kept(checked="True", verdict="Not relevant") == {dismissed}


def test_decisions_and_publication_have_periods_of_their_own():
    may, june = (datetime(2026, month, 1, 12, tzinfo=UTC) for month in (5, 6))
    late = AnalysisFactory(saved_at=june, article__published_at=may).article
    ArticleFactory()

    assert kept(decided_since="2026-06-01", decided_until="2026-06-01") == {late}
    assert kept(decided_since="2026-06-01T14:00:00 02:00") == {late}
    assert kept(published_until="2026-05-01") == {late}
    assert kept(decided_until="2026-05-31") == kept(published_since="2026-05-02") == set()
