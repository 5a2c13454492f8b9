from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from collection.models import Condition, ListedEntry, Run, ScraperSetting
from processing.models import Article, FailedTask, Failure, Stage
from tests.collection.admin.forms import SOURCES, soup, text, values_in
from tests.factories import AnalysisFactory, ArticleFactory, SourceFactory, TopicFactory

pytestmark = pytest.mark.django_db


def names(response):
    return [cell.text for cell in soup(response).select(".field-source")]


def act(editor, action, *sources, at=SOURCES, **more):
    chosen = [source.pk for source in sources]
    return editor.post(at, {"action": action, "index": 0, "_selected_action": chosen} | more)


def confirm(editor, question, at=SOURCES, **values):
    return editor.post(at, values_in(question, "#content-main") | {"post": "yes"} | values)


def list_entries(source, count, state):
    ListedEntry.objects.bulk_create(
        ListedEntry(source=source, url_hash=n, link_key=n, state=state) for n in range(count)
    )


def test_the_worst_come_first_with_error_and_advice(editor):
    SourceFactory(source="A fine one", last_run_at=timezone.now())
    SourceFactory(source="Broken", condition=Condition.BLOCKED, last_error="It said <b>no</b>.")
    page = editor.get(SOURCES)
    assert names(page) == ["Broken", "A fine one"]
    assert "Blocked It said <b>no</b>. Access is refused" in text(page)
    assert names(editor.get(SOURCES, {"state": "attention"})) == ["Broken"]
    assert names(editor.get(SOURCES, {"state": "healthy"})) == ["A fine one"]


def test_a_row_gives_the_relevant_share_and_leads_to_the_articles(editor):
    source = SourceFactory()
    for verdict in ("relevant", "not_relevant"):
        article = ArticleFactory(origin=source.origin, title="One of its own")
        AnalysisFactory(article=article, origin=source.origin, verdict=verdict, username="a")
    ArticleFactory(title="Of another source")
    page = editor.get(SOURCES)
    assert "50% of 2" in text(page)
    articles = text(editor.get(soup(page).select_one(".field-last_new a")["href"], follow=True))
    assert "One of its own" in articles
    assert "Of another source" not in articles


def test_queries_do_not_grow_with_the_rows(editor):
    counts = []
    for more in (1, 10):
        SourceFactory.create_batch(more, topic=TopicFactory(), condition=Condition.NO_LINKS)
        with CaptureQueriesContext(connection) as queries:
            editor.get(SOURCES)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_switch_turns_a_source_off_and_gives_it_a_fresh_try_when_on_again(editor):
    source = SourceFactory(retry_at=timezone.now() + timedelta(days=1))
    for expected in (False, True):
        switch = soup(editor.get(SOURCES)).select_one("[role=switch]")
        answer = editor.post(switch["formaction"], headers={"Referer": f"{SOURCES}?q=s"})
        source.refresh_from_db()
        assert (source.enabled, answer.url) == (expected, f"{SOURCES}?q=s")
    assert ScraperSetting.objects.due().exists()


def test_collect_now_shows_its_progress(editor):
    source, off = SourceFactory(), SourceFactory(enabled=False)
    act(editor, "collect_now", source, off)
    assert "Left out as switched off: 1 source." in (shown := text(editor.get(SOURCES)))
    assert "1 source queued." in shown
    ScraperSetting.objects.filter(pk=source.pk).update(claimed_by=Run.objects.create(new=4))
    list_entries(source, 3, "waiting")
    assert "Collecting from 1 source: 4 new." in (shown := text(editor.get(SOURCES)))
    assert "Collecting: 3 articles to fetch" in shown


def test_an_action_on_all_that_a_filter_finds_leaves_the_others(editor):
    blocked = SourceFactory.create_batch(2, condition=Condition.BLOCKED)
    other, topic, at = SourceFactory(), TopicFactory(), f"{SOURCES}?state=blocked"
    confirm(
        editor, act(editor, "set_topic", blocked[0], at=at, select_across=1), at, topic=topic.pk
    )
    assert set(topic.sources.all()) == set(blocked)
    act(editor, "disable", blocked[0], at=at, select_across=1)
    assert list(ScraperSetting.objects.enabled()) == [other]


@pytest.mark.parametrize(("typed", "saved"), [("15", 15), ("", None), ("0", 60), ("9" * 12, 60)])
def test_the_interval_is_set_in_bulk_if_it_is_one(editor, typed, saved):
    confirm(editor, act(editor, "set_interval", SourceFactory()), interval_minutes=typed)
    assert ScraperSetting.objects.get().interval_minutes == saved


def test_the_list_cannot_be_filtered_by_a_secret(editor):
    assert editor.get(SOURCES, {"secret_headers__headers__Key__startswith": "s"}).status_code == 400


def test_every_link_of_the_filters_and_columns_works(editor):
    SourceFactory(topic=TopicFactory())
    for link in soup(editor.get(SOURCES)).select("#changelist-filter a, thead a"):
        assert editor.get(SOURCES + link["href"]).status_code == 200


@pytest.mark.parametrize("in_bulk", [False, True])
def test_deleting_loads_no_entry_and_keeps_the_articles(editor, in_bulk):
    source, loaded = SourceFactory(), []
    ArticleFactory(origin=source.origin)
    FailedTask.objects.record(Failure(Stage.DISCOVER, source.origin_id, source.url, "It failed."))
    list_entries(source, 20, "stored")
    post_init.connect(note := lambda instance, **_: loaded.append(instance), ListedEntry)
    if in_bulk:
        confirm(editor, act(editor, "delete_selected", source))
    else:
        assert "are kept" in text(editor.get(f"{SOURCES}{source.pk}/delete/"))
        editor.post(f"{SOURCES}{source.pk}/delete/", {"post": "yes"})
    post_init.disconnect(note, ListedEntry)
    assert (ScraperSetting.objects.count(), Article.objects.count(), loaded) == (0, 1, [])
    assert not FailedTask.objects.unresolved().exists()
