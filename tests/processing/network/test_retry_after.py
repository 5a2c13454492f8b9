from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from processing.network.retry_after import LONGEST_WAIT, retry_after


@pytest.mark.parametrize(
    ("value", "wait"),
    [
        (" 90 ", timedelta(seconds=90)),
        ("1.5", timedelta(seconds=1.5)),
        ("9" * 5000, LONGEST_WAIT),
        ("Sun, 06 Nov 1994 08:49:37 GMT", timedelta(0)),
        *[(nonsense, None) for nonsense in ("", "soon", "-5", "nan", "²")],
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_wait_is_read_and_bounded(value, wait):
    assert retry_after({"Retry-After": value}) == wait


def test_a_date_counts_from_now():
    date = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True)
    assert timedelta(hours=1) < retry_after({"Retry-After": date}) <= timedelta(hours=2)
