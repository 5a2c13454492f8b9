import pytest

from processing.ingest.topic_removal import remove_topic
from tests.factories import SourceFactory, TopicFactory


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("of_topic", "own", "left"),
    [
        (["-sponsored"], None, ["-sponsored"]),
        (["-sponsored"], ["oats"], ["oats"]),
        (["-sponsored"], [], []),
        ([], None, None),
    ],
)
def test_a_source_filters_as_before_when_its_topic_is_deleted(of_topic, own, left):
    source = SourceFactory(topic=TopicFactory(keywords=of_topic), keywords=own)
    remove_topic(source.topic_id)
    source.refresh_from_db()
    assert (source.topic, source.keywords) == (None, left)
