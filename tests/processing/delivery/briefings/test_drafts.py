import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO, StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from processing.delivery.briefings import drafts, editing
from processing.delivery.briefings.drafts import Aside, Draft
from processing.delivery.importing.importer import Importer
from processing.ingest.memberships import add_topics
from processing.models import Analysis, Article
from processing.models.briefing import Briefing
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import AnalysisFactory, ArticleFactory, TopicFactory, UserFactory
from tests.processing.delivery.deciding import issue, pick

pytestmark = pytest.mark.django_db


def titles(topic=None):
    return [item.title for item in Draft.of(topic).document().items]


def change(step, *args, **kwargs):
    with editing.editing(None) as draft:
        step(draft, *args, **kwargs)


def briefing(*options):
    out = StringIO()
    call_command("briefing", *options, stdout=out)
    return out.getvalue()


def test_a_draft_has_what_people_marked_relevant_and_counts_what_a_model_did():
    pick("Tides")
    ArticleFactory()
    AnalysisFactory(username="reviewer", verdict="not_relevant")
    AnalysisFactory.create_batch(2, model_name="tiny")
    assert titles() == ["Tides"]
    assert "2 stories that a model found relevant wait to be checked" in briefing()
    assert not Briefing.objects.exists()


def test_a_first_draft_goes_back_a_week_or_to_a_chosen_day():
    pick("Old", days_ago=9)
    pick("Recent", days_ago=6)
    assert titles() == ["Recent"]
    change(editing.reach_back, timezone.localdate() - timedelta(days=10))
    assert titles() == ["Old", "Recent"]
    issue()
    with pytest.raises(ValidationError, match="first briefing"):
        change(editing.reach_back, timezone.localdate())


def test_an_article_that_is_decided_late_is_in_the_next_briefing():
    late = ArticleFactory(title="Late", scraped_at=timezone.now() - timedelta(days=60))
    pick("Early")
    issue()
    decisions.give_verdict(late, UserFactory(), "relevant")
    assert titles() == ["Late"]


def test_nothing_is_lost_in_a_gap_of_weeks():
    pick("First")
    Briefing.objects.filter(pk=issue().pk).update(since=timezone.localdate() - timedelta(days=50))
    pick("Meanwhile", days_ago=30)
    assert titles() == ["Meanwhile"]


def test_a_story_appears_once_as_the_copy_that_was_read_and_never_again():
    first = ArticleFactory(title="Wire copy")
    read = ArticleFactory(title="The copy that was read", story=first.story)
    user = UserFactory()
    decision = decisions.give_verdict(read, user, "relevant").decision
    assert titles() == [read.title]
    issue()
    decisions.decide(first, user, Findings("relevant", "Mended."), seen=decision)
    assert titles() == []


def test_scopes_are_independent_and_all_topics_groups_by_the_first():
    tides, moon = TopicFactory(name="Tides"), TopicFactory(name="moon")
    pick("Stray")
    add_topics([(pick("Both", topic=tides).pk, moon.pk)])
    pick("Lunar", topic=moon)
    assert (titles(tides), titles(moon)) == (["Both"], ["Both", "Lunar"])
    issue(tides)
    assert (titles(tides), titles(moon)) == ([], ["Both", "Lunar"])
    sections = Draft.of(None).document().headed_sections
    assert [(name, [item.title for item in items]) for name, items in sections] == [
        ("moon", ["Lunar"]),
        ("Tides", ["Both"]),
        ("Other", ["Stray"]),
    ]


def test_held_items_come_next_time_and_dropped_ones_never():
    _, held, dropped = (str(pick(title, days_ago=7).story) for title in ("Kept", "Held", "Dropped"))
    change(editing.set_aside, held, Aside.HELD)
    change(editing.set_aside, dropped, Aside.DROPPED)
    assert issue().item_count == 1
    assert titles() == ["Held"]


def test_moves_by_two_people_both_hold_and_new_items_come_last():
    a, b, c, d = (str(pick(title).story) for title in "abcd")
    change(editing.move, b, a, after=False)
    change(editing.move, c, d, after=True)
    pick("e", days_ago=1)
    assert titles() == list("badce")


def test_a_text_that_a_colleague_changed_is_not_overwritten():
    change(editing.write, "introduction", "Theirs.", seen="")
    change(editing.write, "title", "Week 1", seen="")
    change(editing.write, "title", "Week 1", seen="")  # sent again, as its answer was lost
    with pytest.raises(editing.RewrittenError):
        change(editing.write, "introduction", "Mine.", seen="")
    assert Draft.of(None).document().introduction == "Theirs."


def test_an_issue_carries_only_what_its_issuer_saw():
    seen = pick("Seen")
    pick("Arrived since")
    change(editing.issue, seen={str(seen.story)})
    assert titles() == ["Arrived since"]


def test_an_issue_outlasts_its_analyses_articles_and_topic():
    topic = TopicFactory()
    pick("Tides", summary="As it was.", topic=topic)
    frozen = issue(topic)
    Analysis.objects.update(summary="Changed.")
    Article.objects.all().delete()
    topic.delete()
    assert Briefing.objects.get().document == frozen.document
    assert "As it was." in json.dumps(frozen.document)
    assert Draft.of(None).briefing.number == 1


def test_of_two_people_who_issue_at_once_one_is_told(transactional_db):
    pick("Tides")

    def attempt(_):
        try:
            with editing.editing(None, 1) as draft:
                editing.issue(draft)
        except editing.AlreadyIssuedError:
            return "told"
        finally:
            connection.close()
        return "issued"

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(attempt, range(2))) == ["issued", "told"]


def test_what_does_not_fit_waits_for_the_next_briefing(monkeypatch):
    monkeypatch.setattr(drafts, "MOST_ITEMS", 2)
    monkeypatch.setattr(drafts, "_COPIES_AT_ONCE", 1)
    for title in "abc":
        pick(title)
    assert "Later decisions wait for the next" in briefing()
    issue()
    assert titles() == ["c"]


def test_a_library_stays_out_but_an_imported_analysis_goes_by_its_date():
    def analysis(days_ago):
        saved_at = timezone.now() - timedelta(days=days_ago)
        return {"analysis": {"verdict": "relevant", "saved_at": saved_at.isoformat()}}

    records = {"Library": {}, "Recent": analysis(1), "Old": analysis(30)}
    file = "\n".join(
        json.dumps({"url": f"https://a.example/{title}", "title": title} | more)
        for title, more in records.items()
    )
    assert not list(Importer(verdict="relevant").run(BytesIO(file.encode())))
    assert titles() == ["Recent"]


def test_the_number_of_queries_does_not_grow_with_the_items():
    def queries():
        with CaptureQueriesContext(connection) as made:
            briefing()
        return len(made)

    pick("First", topic=TopicFactory())
    few = queries()
    for title in "abcde":
        pick(title, topic=TopicFactory())
    assert queries() == few


def test_the_command_issues_only_when_asked_and_never_an_empty_briefing():
    pick("Tides", topic=TopicFactory(name="Sea"))
    assert "Draft of no. 1" in briefing("--topic=sea")
    issued = briefing("--topic=sea", "--issue", "--format=html")
    assert ("Tides" in issued, "Draft" in issued) == (True, False)
    assert "Tides" not in briefing("--topic=sea")
    with pytest.raises(CommandError, match="nothing to issue"):
        briefing("--topic=sea", "--issue")
    with pytest.raises(CommandError, match="no topic named") as failure:
        briefing("--topic=Land")
    assert (failure.value.returncode, Briefing.objects.count()) == (2, 1)
