from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from collection.models import Run
from config import dashboard
from processing.analysis.rests import Rest
from processing.ingest.memberships import add_topics
from tests.factories import ArticleFactory, SourceFactory, TopicFactory

pytestmark = pytest.mark.django_db

HEADINGS = [
    "Articles per day",
    "Backlog by",
    "need attention",
    "Recent runs",
    "Why is this missing",
]


def figures(bars):
    return [(bar.label, str(bar.figure)) for bar in bars]


def test_with_no_sources_it_leads_editors_to_the_add_box(editor, reviewer):
    assert 'action="/admin/collection/scrapersetting/add/"' in editor.get("/admin/").text
    assert "Add your first source" not in reviewer.get("/admin/").text
    SourceFactory()
    assert "Add your first source" not in editor.get("/admin/").text


def test_each_panel_needs_its_permission(editor, reviewer):
    SourceFactory(source="Broken Notes", condition="unreachable")
    SourceFactory(source="Sound Notes")
    Run.objects.create(trigger="worker")
    for_editor, for_reviewer = editor.get("/admin/").text, reviewer.get("/admin/").text
    assert [heading for heading in HEADINGS if heading in for_editor] == HEADINGS
    assert [heading for heading in HEADINGS if heading in for_reviewer] == HEADINGS[:2]
    assert "Broken Notes" in for_editor
    assert "Sound Notes" not in for_editor


def test_days_are_local_and_link_to_their_articles(editor, settings):
    settings.TIME_ZONE = "Pacific/Auckland"
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    ArticleFactory.create_batch(2, scraped_at=midnight)
    ArticleFactory(title="Late news", scraped_at=midnight - timedelta(seconds=1))
    *_, earlier, yesterday, today = dashboard.articles_per_day()
    assert [bar.figure.number for bar in (earlier, yesterday, today)] == [0, 1, 2]
    assert today.length == 2 * yesterday.length
    assert "Late news" in editor.get(yesterday.url).text
    assert "Late news" not in editor.get(today.url).text


def test_a_full_day_is_added_up_from_its_runs_and_says_so(monkeypatch):
    monkeypatch.setattr(dashboard, "MOST_COUNTED_A_DAY", 2)
    ArticleFactory.create_batch(4)
    assert str(dashboard.articles_per_day()[-1].figure) == "2+"
    Run.objects.create(trigger="worker", new=4)
    assert str(dashboard.articles_per_day()[-1].figure) == "about 4"


def test_the_backlog_counts_stories_and_links_to_the_queue(reviewer, monkeypatch):
    topic = TopicFactory(name="Oats & rye")
    first, _ = ArticleFactory.create_batch(2, topic=topic)
    ArticleFactory(topic=topic, story=first.story)
    ArticleFactory(topic=topic, awaiting=False)
    ArticleFactory(title="Stray")
    bars = dashboard.backlog_by_topic()
    assert figures(bars) == [("Oats & rye", "2"), ("No topic", "1")]
    queue = reviewer.get(bars[0].url).text
    assert first.title in queue
    assert "Stray" not in queue
    strays = reviewer.get(bars[1].url).text
    assert "Stray" in strays
    assert first.title not in strays
    assert 'aria-current="true">No topic' in strays

    monkeypatch.setattr(dashboard, "MOST_COUNTED", 1)
    assert figures(dashboard.backlog_by_topic()) == [("No topic", "1"), ("Oats & rye", "1+")]


def test_every_topic_of_a_story_counts_it():
    topics = TopicFactory.create_batch(8)
    article = ArticleFactory(topic=topics[0])
    add_topics([(article.pk, topic.pk) for topic in topics])
    assert sorted(figures(dashboard.backlog_by_topic())) == sorted((t.name, "1") for t in topics)


def test_quiet_runs_are_left_out_and_a_sound_source_is_said_to_be_so(editor):
    SourceFactory()
    Run.objects.create(trigger="worker", sources=1, finished_at=timezone.now())
    shown = editor.get("/admin/").text
    assert "Recent runs" not in shown
    assert "No source needs attention." in shown


def test_it_says_why_the_analyser_rests(reviewer, monkeypatch):
    assert "LLM analyser" not in reviewer.get("/admin/").text
    rest = Rest("The server refused the key.", timezone.now() + timedelta(hours=1))
    monkeypatch.setattr(dashboard, "current_rest", lambda: rest)
    shown = reviewer.get("/admin/").text
    assert "Resting until" in shown
    assert rest.cause in shown


def test_more_rows_take_no_more_queries(editor, django_assert_num_queries):
    def add_one_of_each():
        ArticleFactory(topic=TopicFactory(), origin=SourceFactory(condition="blocked").origin)
        Run.objects.create(trigger="worker")

    add_one_of_each()
    with CaptureQueriesContext(connection) as few:
        editor.get("/admin/")
    for _ in range(8):
        add_one_of_each()
    with django_assert_num_queries(len(few)):
        editor.get("/admin/")
