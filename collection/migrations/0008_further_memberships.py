"""Articles join the other sources that had listed and kept them, and those sources' topics."""

from typing import Any

from django.conf import settings
from django.db import migrations

from processing.keywords import KeywordFilter

LISTED_BY_ANOTHER = """
    SELECT article.id, source.id FROM collection_listedentry entry
    JOIN collection_scrapersetting source ON source.id = entry.source_id
    JOIN processing_article article ON article.url_hash = entry.url_hash
    WHERE entry.state IN ('duplicate', 'refetch', 'stored')
    AND article.origin_id != source.origin_id"""
COPIED = ("scraped_at", "awaiting", "story")
AT_ONCE = 500


def join(apps: Any, schema_editor: Any) -> None:
    Article = apps.get_model("processing", "Article")
    SourceMembership = apps.get_model("processing", "SourceMembership")
    TopicMembership = apps.get_model("processing", "TopicMembership")
    sources = (
        apps.get_model("collection", "ScraperSetting").objects.select_related("topic").in_bulk()
    )
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(LISTED_BY_ANOTHER)
        pairs = [(Article._meta.pk.to_python(pk), source) for pk, source in cursor.fetchall()]
    for start in range(0, len(pairs), AT_ONCE):
        some = pairs[start : start + AT_ONCE]
        articles = Article.objects.only(*COPIED).in_bulk(dict(some))
        kept = [(articles[pk], sources[s]) for pk, s in some if keeps(sources[s], articles[pk])]
        SourceMembership.objects.bulk_create(
            (SourceMembership(origin_id=s.origin_id, **copied(a)) for a, s in kept),
            ignore_conflicts=True,
        )
        TopicMembership.objects.bulk_create(
            (TopicMembership(topic_id=s.topic_id, **copied(a)) for a, s in kept if s.topic_id),
            ignore_conflicts=True,
        )


def keeps(source: Any, article: Any) -> bool:
    """A blog's known post was noted as a duplicate without being tried against the keywords."""
    keywords = source.keywords
    if keywords is None:
        keywords = (source.topic and source.topic.keywords) or settings.GLEANERY_DEFAULT_KEYWORDS
    if source.source_type != "blog" or not keywords:
        return True
    return KeywordFilter(keywords).match(article.title, article.content).kept


def copied(article: Any) -> dict[str, Any]:
    return {"article": article} | {name: getattr(article, name) for name in COPIED}


class Migration(migrations.Migration):
    dependencies = [
        ("collection", "0007_drop_proposed_links"),
        ("processing", "0006_first_memberships"),
    ]

    operations = [migrations.RunPython(join, migrations.RunPython.noop)]
