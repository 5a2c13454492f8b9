from datetime import timedelta

import pytest
from django.utils import timezone

from collection.models import Host
from collection.scrapers.context import open_context
from collection.web.client import FEED
from collection.web.errors import RunEndedError

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_run_waits_for_the_interval_after_another_run_s_request(new_site, settings):
    settings.GLEANERY_HOST_INTERVAL = 100
    asked, other = new_site(), new_site()
    asked["/"] = other["/"] = "Hello"
    with open_context() as first, open_context() as second:
        first.web.get(asked.url("/"), FEED)
        second.web.throttles.close()  # so that waiting ends at once
        with pytest.raises(RunEndedError):
            second.web.get(asked.url("/"), FEED)
        second.web.get(other.url("/"), FEED)
    assert (len(asked.requests), len(other.requests)) == (1, 1)


def test_runs_get_moments_an_interval_apart():
    with open_context() as first, open_context() as second:
        runs = [first, second, second, first]
        moments = [run.web.throttles.pace.book("host", 50, 0) for run in runs]
    assert [round((moment - moments[0]) / 50) for moment in moments] == [0, 1, 2, 3]


def test_without_an_interval_nothing_is_booked(site):
    site["/"] = "Hello"
    with open_context() as context:
        context.web.get(site.url("/"), FEED)
    assert not Host.objects.exists()


def test_idle_hosts_are_forgotten_but_not_their_pauses():
    long_ago, ahead = (timezone.now() + timedelta(days=days) for days in (-2, 2))
    Host.objects.create(name="idle", next_request_at=long_ago)
    Host.objects.create(name="paused", next_request_at=long_ago, paused_until=ahead)
    with open_context() as context:
        context.web.throttles.pace.book("busy", 1, 0)
    assert sorted(Host.objects.values_list("name", flat=True)) == ["busy", "paused"]
