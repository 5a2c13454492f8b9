from uuid import RFC_4122

from processing.models.ids import uuid7


def test_ids_are_valid_distinct_and_ordered_by_time(monkeypatch):
    ids = []
    for second in range(50):
        monkeypatch.setattr("time.time_ns", lambda second=second: second * 10**9)
        ids += sorted([uuid7(), uuid7()])

    assert ids == sorted(set(ids))
    assert {(each.version, each.variant) for each in ids} == {(7, RFC_4122)}
