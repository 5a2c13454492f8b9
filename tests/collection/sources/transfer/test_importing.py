from datetime import timedelta

import pytest
from django.utils import timezone

from collection.models import ARXIV_API, ScraperSetting
from collection.sources.transfer.files import read_sources
from collection.sources.transfer.importing import plan_import
from collection.sources.transfer.plan import RowAction
from processing.models import Origin, Topic
from tests.factories import ArticleFactory, SourceFactory, TopicFactory

FEED, OTHER = "https://notes.example/feed", "https://other.example/feed"


def stored(*fields):
    return list(ScraperSetting.objects.order_by("pk").values_list(*fields))


def test_only_the_address_is_required(load):
    load([{"url": "www.notes.example/feed"}, {"url": "http://10.0.0.1/feed"}])
    assert stored("source", "url", "source_type", "keywords", "interval_minutes") == [
        ("notes.example", "https://www.notes.example/feed", "rss", None, 60),
        ("10.0.0.1", "http://10.0.0.1/feed", "rss", None, 60),
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"url": "arxiv:cs.ai"},
        {"url": "https://arxiv.org/list/cs.AI/recent", "source_type": "arXiv"},
        {"arxiv_query": "cat:cs.AI"},
        {"source_type": "arxiv", "arxiv_query": "cat:cs.AI", "url": ARXIV_API},
    ],
)
def test_an_arxiv_source_asks_the_api_daily(load, row):
    load([row])
    assert stored("source", "source_type", "url", "arxiv_query", "interval_minutes") == [
        ("arXiv cs.AI", "arxiv", ARXIV_API, "cat:cs.AI", 1440)
    ]


def test_a_links_selector_makes_a_blog(load):
    load([{"url": FEED, "selectors": {"links": "h2 a"}}])
    assert stored("source_type") == [("blog",)]


def test_a_named_row_changes_just_its_given_fields(load):
    SourceFactory(source="Notes", url=FEED, keywords=["barley"], topic=TopicFactory(name="Farm"))
    plan = load([{"source": "notes", "enabled": False, "prompt_override": "Be brief."}])
    assert plan.steps[0].reason == "It changes enabled to “false”, prompt_override to “Be brief.”."
    assert stored("source", "url", "keywords", "topic__name", "enabled", "origin__prompt") == [
        ("Notes", FEED, ["barley"], "Farm", False, "Be brief.")
    ]


def test_an_update_leaves_what_a_run_wrote_meanwhile(db):
    SourceFactory(source="Notes")
    plan = plan_import(read_sources(b'[{"source": "Notes", "enabled": false}]'))
    ScraperSetting.objects.update(cursor={"read": "today"})
    plan.carry_out()
    assert stored("enabled", "cursor") == [(False, {"read": "today"})]


def test_a_broken_source_with_a_new_address_does_not_wait_out_its_back_off(load):
    tomorrow = timezone.now() + timedelta(days=1)
    SourceFactory(source="Notes", condition="unreachable", last_error="Gone.", retry_at=tomorrow)
    load([{"source": "Notes", "url": OTHER}])
    assert ScraperSetting.objects.due().exists()


def test_other_rows_match_on_address_and_query(load):
    SourceFactory(source="Notes", url=FEED)
    plan = load([{"url": FEED, "keywords": []}, {"url": "arxiv:cs.AI"}, {"url": "arxiv:cs.CL"}])
    assert plan.summary == "2 created, 1 updated, 0 skipped, 0 refused"
    assert stored("source", "keywords")[0] == ("Notes", [])


@pytest.mark.parametrize(
    "rows",
    [
        [{"url": FEED}, {"url": f"{FEED}?page=2"}, {"url": FEED}],
        [{"source": "Notes", "url": FEED}, {"source": "notes", "url": OTHER}],
        [{"url": FEED}, {"source": "notes.example", "url": OTHER}],
        [{"name": "x" * 300, "url": FEED}, {"name": "x" * 300, "url": OTHER}],
        [{"url": "https://me:secret@notes.example/feed"}, {"url": OTHER, "topic": "Farm"}],
    ],
)
def test_clashing_names_both_arrive_and_importing_twice_changes_nothing(load, rows):
    assert len(load(rows).to(RowAction.CREATE)) == 2
    before = stored()
    assert {step.action for step in load(rows).steps} == {RowAction.SKIP}
    assert stored() == before


def test_scheme_www_and_last_slash_make_no_second_source(load):
    spellings = [FEED, f"{FEED}/", "http://notes.example/feed", "www.NOTES.example/feed"]
    assert load(spellings).summary == "1 created, 0 updated, 3 skipped, 0 refused"
    load([{"url": "http://notes.example/feed/", "enabled": False}])
    assert stored("url", "enabled") == [(FEED, False)]


def test_rows_that_give_one_topic_different_settings_do_not_take_turns(load):
    rows = [{"url": url, "topic": "Farm", "topic_prompt": url} for url in (FEED, OTHER)]
    for _ in range(2):
        assert "An earlier row gives the topic" in load(rows).steps[1].reason
        assert Topic.objects.get().prompt == FEED


def test_a_topics_settings_need_its_name(load):
    assert "names none" in load([{"url": FEED, "topic_prompt": "Be brief."}]).steps[0].reason


def test_rows_that_contradict_each_other_do_not_take_turns(load):
    rows = [{"url": FEED, "enabled": True}, {"url": FEED, "enabled": False}]
    for _ in range(2):
        assert load(rows).steps[1].reason == "Item 1 already gives this source, with other values."
        assert stored("enabled") == [(True,)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"source": "Unknown"}, "no url"),
        ({"url": "file:///etc/hosts"}, "web address"),
        ({"url": "arxiv:nonsense"}, "not an arXiv category"),
        ({"url": OTHER, "source_type": "podcast"}, "source_type: “podcast”"),
        ({"url": OTHER, "source_type": "blog"}, "needs a selector"),
        ({"source": "Papers", "source_type": "arxiv"}, "needs a query"),
        ({"url": OTHER, "selectors": {"links": "h2 >"}}, "The links selector"),
        ({"url": OTHER, "selectors": []}, "selectors:"),
        ({"url": OTHER, "keywords": {}}, "keywords:"),
        ({"url": OTHER, "keywords": [1]}, "keywords:"),
        ({"url": OTHER, "enabled": "perhaps"}, "enabled: “perhaps”"),
        ({"url": OTHER, "interval_minutes": 0}, "interval_minutes:"),
        ({"url": OTHER, "interval_minutes": 1.5}, "whole number"),
        ({"url": OTHER, "interval_minutes": float("nan")}, "whole number"),
        ({"url": OTHER, "source": "x" * 201}, "longer than 200"),
        ({"url": OTHER, "topic": "x" * 201}, "at most 200"),
        ({"url": OTHER, "topic_keywords": ["a*b"]}, "only stand at the end"),
        ({"url": OTHER, "keywords": "oats," * 30_000}, "longer than 100,000"),
        ({"url": [OTHER]}, "must be text"),
        (7, "not an object"),
    ],
)
def test_a_bad_row_is_named_and_the_good_ones_arrive(load, row, cause):
    if isinstance(row, dict):
        row = {"topic": "Unused"} | row
    (refused,) = load([row, {"url": FEED}]).to(RowAction.REFUSE)
    assert refused.place == "Item 1"
    assert cause in refused.reason
    assert stored("url") == [(FEED,)]
    assert not Topic.objects.exists()


def test_topics_are_found_in_any_case_or_created_once(load):
    TopicFactory(name="Farm")
    load([{"url": f"{FEED}/{n}", "topic": name} for n, name in enumerate(["farm", "Öl", "öl"])])
    assert stored("topic__name") == [("Farm",), ("Öl",), ("Öl",)]


def test_a_password_moves_to_the_secrets_and_is_never_shown(load):
    url = "https://me:hunter2@notes.example/feed"
    plan = load(
        [
            {"url": url, "name": url},
            {"url": "https://me:hunter2/x@bad.example/"},
            {"url": OTHER, "enabled": url},
            {"url": OTHER, "selectors": {url: "a"}},
            {"url": OTHER, "secret_headers": {"Cookie": "hunter2"}},
        ]
    )
    assert "hunter2" not in repr(plan)
    assert "“secret_headers”" in plan.notices[0]
    source = ScraperSetting.objects.get(url=FEED)
    assert source.secrets.for_url(FEED) == {"Authorization": "Basic bWU6aHVudGVyMg=="}
    assert load([{"url": url.replace("hunter2", "new")}]).steps[0].changed == ["secret_headers"]


def test_secrets_do_not_follow_a_source_to_another_host(load):
    SourceFactory(source="Notes", url="https://me:secret@notes.example/feed")
    load([{"source": "Notes", "url": OTHER}])
    assert ScraperSetting.objects.get().secrets.for_url(OTHER) == {}


def test_a_source_that_is_imported_again_finds_its_articles(load):
    source = SourceFactory(source="Notes")
    article = ArticleFactory(origin=source.origin)
    source.delete()
    load([{"source": "Notes", "url": FEED, "prompt_override": "Be brief."}, {"url": OTHER}])
    assert ScraperSetting.objects.get(source="Notes").origin == article.origin
    assert list(Origin.objects.values_list("name", "prompt").order_by("pk")) == [
        ("Notes", "Be brief."),
        ("other.example", ""),
    ]


def test_many_sources_take_few_queries(load, django_assert_max_num_queries):
    with django_assert_max_num_queries(40):
        load([{"url": f"{FEED}/{n}", "topic": f"Topic {n % 7}"} for n in range(300)])
    assert ScraperSetting.objects.count() == 300
