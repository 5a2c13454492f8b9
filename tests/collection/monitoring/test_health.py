from datetime import timedelta

from django.utils import timezone

from collection.models import Condition, ScraperSetting
from collection.monitoring.health import STATES, needing_attention, state_of, worst_first
from tests.factories import SourceFactory


def one_in_each_state():
    now = timezone.now()
    SourceFactory(source="off", enabled=False, condition=Condition.BLOCKED)
    SourceFactory(source="new")
    SourceFactory(source="quiet", last_run_at=now, quiet_at=now - timedelta(days=1))
    SourceFactory(source="selector", last_run_at=now, selector_warning="It missed.")
    SourceFactory(source="gap", last_run_at=now, gap="Some are missing.")
    SourceFactory(source="stuck", last_run_at=now, stuck=1)
    SourceFactory(source="pages", source_type="blog", condition=Condition.FEED_TEXT)
    for name in Condition.values:
        SourceFactory(source=name, condition=name, last_run_at=now, quiet_at=now + timedelta(1))


def test_sources_sort_worst_first_and_know_their_state(db, django_assert_num_queries):
    one_in_each_state()
    with django_assert_num_queries(1):
        found = [(s.source, state_of(s).key) for s in worst_first(ScraperSetting.objects.all())]
    assert found == [(state.key, state.key) for state in STATES]


def test_healthy_new_and_switched_off_sources_need_no_attention(db):
    one_in_each_state()
    sources = ScraperSetting.objects.all()
    fine = set(sources) - set(needing_attention(sources))
    assert {source.source for source in fine} == {"healthy", "new", "off"}


def test_a_failure_outranks_silence(db):
    source = SourceFactory(condition=Condition.UNREACHABLE, quiet_at=timezone.now() - timedelta(1))
    assert state_of(source).label == "Unreachable"
