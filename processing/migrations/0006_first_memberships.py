from itertools import count
from typing import Any

from django.db import migrations

# A receiver that saved its article could put it back in the queue.
LEAVE_QUEUE = """
    UPDATE processing_article SET awaiting = FALSE
    WHERE awaiting AND id IN (SELECT article_id FROM processing_analysis)"""
JOIN_SOURCE = """
    INSERT INTO processing_sourcemembership (article_id, origin_id, story, scraped_at, awaiting)
    SELECT id, origin_id, story, scraped_at, awaiting FROM processing_article"""
JOIN_TOPIC = """
    INSERT INTO processing_topicmembership (article_id, topic_id, story, scraped_at, awaiting, listed)
    SELECT id, topic_id, story, scraped_at, awaiting, TRUE FROM processing_article
    WHERE topic_id IS NOT NULL"""
LEAVE_ALL = ("DELETE FROM processing_sourcemembership", "DELETE FROM processing_topicmembership")


def drop_copied_sections(apps: Any, schema_editor: Any) -> None:
    """The same receiver copied a paper's sections into its metadata."""
    articles = apps.get_model("processing", "Article").objects
    papers = articles.filter(arxiv__isnull=False, metadata__has_key="sections")
    for pk in list(papers.values_list("pk", flat=True)):
        metadata = articles.values_list("metadata", flat=True).get(pk=pk)
        del metadata["sections"]
        articles.filter(pk=pk).update(metadata=metadata)


def rename_reserved_topics(apps: Any, schema_editor: Any) -> None:
    topics = list(apps.get_model("processing", "Topic").objects.all())
    taken = {topic.name.casefold() for topic in topics}
    for topic in topics:
        if topic.name.strip().casefold() in ("null", "(none)"):
            names = (f"{topic.name.strip()} {number}" for number in count(1))
            topic.name = next(name for name in names if name.casefold() not in taken)
            taken.add(topic.name.casefold())
            topic.save(update_fields=["name"])


class Migration(migrations.Migration):
    dependencies = [("processing", "0005_memberships")]

    operations = [
        migrations.RunSQL([LEAVE_QUEUE, JOIN_SOURCE, JOIN_TOPIC], LEAVE_ALL),
        migrations.RunPython(drop_copied_sections, migrations.RunPython.noop),
        migrations.RunPython(rename_reserved_topics, migrations.RunPython.noop),
    ]
