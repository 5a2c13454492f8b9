"""What the pages say of a source in trouble, and the buttons that go with it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from collection.admin import source_status
from collection.models import Condition, Run, ScraperSetting
from tests.collection.admin.forms import SOURCES, soup, text
from tests.factories import SourceFactory

pytestmark = pytest.mark.django_db


def collected(**status):
    return SourceFactory(last_run_at=timezone.now(), **status)


def button(client, label):
    return soup(client.get(SOURCES)).find("button", string=label)


def press(client, found):
    values = {found["name"]: found["value"]} if found.has_attr("name") else {}
    return client.post(found["formaction"], values, follow=True)


def state(client):
    return soup(client.get(SOURCES)).select_one(".field-state .badge").text


def test_a_gap_is_named_until_an_editor_has_seen_that_very_gap(editor):
    source = collected(gap="Entries from 1 to 3 May may be missing.")
    assert state(editor) == "Entries missed"
    seen = button(editor, "Dismiss")
    ScraperSetting.objects.update(gap="Entries from 1 to 9 May may be missing.")
    assert "the warning stays" in text(press(editor, seen))
    press(editor, button(editor, "Dismiss"))
    assert state(editor) == "Healthy"
    assert "1 to 9 May" in text(editor.get(f"{SOURCES}{source.pk}/history/"))


def test_stuck_articles_lead_to_their_failures(editor):
    source = collected(stuck=2)
    assert state(editor) == "Articles stuck"
    link = soup(editor.get(SOURCES)).find("a", string="2 articles are stuck")
    assert source.source in soup(editor.get(link["href"])).select_one("#changelist-filter").text


def test_older_posts_are_offered_and_are_no_fault(editor):
    collected(has_older=True)
    assert state(editor) == "Healthy"
    assert "older posts are being collected" in text(
        press(editor, button(editor, "Collect older posts"))
    )
    assert ScraperSetting.objects.due().get().wants_older


def test_accept_takes_every_proposed_selector(editor):
    proposed = {"links": "h3 a", "next_page": "a.more"}
    selectors = {"links": "h2 a", "next_page": "a.older", "content": "main"}
    source = collected(source_type="blog", selectors=selectors, proposed_selectors=proposed)
    assert state(editor) == "Selector misses"
    shown = button(editor, "Accept")
    press(editor, shown)
    source.refresh_from_db()
    assert source.selectors == selectors | proposed
    assert source.requested_at
    assert "no longer stands" in text(press(editor, shown))


@pytest.mark.parametrize("problem", ["", "Install the extra."])
def test_a_browser_is_one_click_away_or_its_installation_is_explained(editor, monkeypatch, problem):
    monkeypatch.setattr(source_status, "browser_problem", lambda: problem)
    collected(condition=Condition.NEEDS_JAVASCRIPT)
    if offered := button(editor, "Use a browser"):
        press(editor, offered)
    assert problem in text(editor.get(SOURCES))
    assert ScraperSetting.objects.get().use_browser == (not problem)


def test_a_blog_gets_no_advice_about_a_feed(editor):
    collected(source_type="blog", condition=Condition.FEED_TEXT)
    cell = soup(editor.get(SOURCES)).select_one(".field-state").text
    assert "Posts cannot be read" in cell
    assert "feed" not in cell
    assert "full text" not in cell


def test_a_dead_run_is_not_said_to_be_collecting(editor):
    run = Run.objects.create(trigger="worker", alive_at=timezone.now() - timedelta(minutes=10))
    collected(claimed_by=run)
    shown = text(editor.get(SOURCES))
    assert "Collecting" not in shown
    assert "Interrupted" in shown
