from dataclasses import replace
from urllib.parse import urlencode

import pytest
from django.contrib import admin

from processing.models import Analysis, Article
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import AnalysisFactory, ArticleFactory, ArxivMetadataFactory, UserFactory
from tests.processing.admin.review.pages import (
    LIST,
    QUEUE,
    SCRIPTED,
    articles,
    form_in,
    href,
    page,
    press,
    soup_of,
    titles,
    url_of,
)

MARKUP = '<img src="x">'


def test_a_paper_has_a_contents_list_in_reading_order(reviewer):
    sections = {"Abstract": "Title.", "2 Tides": "One.\n\nTwo.", "10 Silt": "Three."}
    paper = ArxivMetadataFactory(sections=sections)
    soup = page(reviewer, url_of(paper.article))
    targets = [soup.select_one(link["href"]).text for link in soup.select(".contents a")]
    assert targets == ["Abstract", "Front matter", "2 Tides", "10 Silt"]
    assert [p.text for p in soup.select(".text > p")][1:] == ["Title.", "One.", "Two.", "Three."]


def test_the_page_says_why_its_text_falls_short(reviewer):
    metadata = {"text_note": "It answered 404.", "pdf_error": "It is encrypted.", "truncated": True}
    notes = page(reviewer, url_of(ArticleFactory(metadata=metadata))).select(".notice")
    for note, words in zip(notes, ["404", "encrypted", "too long"], strict=True):
        assert words in note.text


def test_strangers_text_stays_text_and_only_web_addresses_are_links(reviewer):
    article = ArticleFactory(
        url="javascript:alert(1)",
        title=MARKUP,
        content=MARKUP,
        authors=[MARKUP],
        origin__name=MARKUP,
        metadata={
            "keywords": ["img", MARKUP],
            "text_note": MARKUP,
            "comment": MARKUP,
            "categories": [MARKUP],
            "doi": MARKUP,
            "pdf_url": "javascript:alert(1)",
        },
    )
    ArticleFactory(story=article.story, title=MARKUP)
    ArxivMetadataFactory(article=article, sections={MARKUP: MARKUP})
    findings = Findings("relevant", MARKUP, [MARKUP], [MARKUP])
    decisions.record_model_analysis(article, findings, model_name=MARKUP)
    for url in (url_of(article), LIST, f"{LIST}?q=img", f"{LIST}?source=<img>"):
        assert not page(reviewer, url).select("main img, [href^=javascript]")


def test_saving_goes_on_under_the_same_filters(reviewer):
    first, _, third = (ArticleFactory(source=kind) for kind in ("blog", "rss", "blog"))
    query = "status=awaiting&type=blog"
    fields = {"verdict": "relevant", "summary": "S", "key_points": "- A\r\n\r\nB", "tags": "x, y,"}
    assert reviewer.post(url_of(first, query), fields).url.startswith(url_of(third, query))
    assert Findings.of(Analysis.objects.get()) == Findings("relevant", "S", ["A", "B"], ["x", "y"])
    assert reviewer.post(url_of(third, query), fields).url == f"{LIST}?{query}"


def test_next_and_previous_pass_over_what_was_decided(reviewer):
    first, second, third = ArticleFactory.create_batch(3)
    decisions.give_verdict(second, UserFactory(), "relevant")
    assert reviewer.get(f"{LIST}{first.pk}/next/?status=awaiting").url.startswith(url_of(third))
    assert reviewer.get(f"{LIST}{third.pk}/previous/?status=awaiting").url.startswith(url_of(first))


@pytest.mark.parametrize("url", [f"{QUEUE}&q=tides", f"{LIST}?q=tides"])
def test_saving_follows_a_searchs_ranking(reviewer, url):
    for repeats in (2, 3, 1):
        ArticleFactory(content="tides " * repeats)
    links = [link["href"] for link in page(reviewer, url).select(".row .title")]
    visited = [links[0]]
    for _ in links:
        visited.append(reviewer.post(visited[-1], {"verdict": "relevant"}).url)
    assert [u.split("?")[0] for u in visited] == [u.split("?")[0] for u in [*links, LIST]]


@pytest.mark.parametrize("url", [QUEUE, f"{QUEUE}&q=tides", f"{LIST}?q=tides"])
def test_a_scripted_save_answers_with_the_next_article(reviewer, url):
    for repeats in (3, 5, 1):
        ArticleFactory(content="tides " * repeats)
    first, *others = page(reviewer, url).select(".row .title")
    address, fields = first["href"], {"verdict": "relevant", "summary": "Mine."}
    for link in others:
        response = reviewer.post(address, fields, headers=SCRIPTED)
        soup = soup_of(response)
        address = soup.select_one("#screen")["data-url"]
        assert soup.select_one(".reading h1").text == link.text
        assert soup.select_one("#analysis-form")["action"] == address
        assert form_in(soup)["summary"] == ""
    last = reviewer.post(address, fields, headers=SCRIPTED)
    assert last["Location"].split("?")[0] == LIST
    assert Analysis.objects.count() == 3


def test_typed_text_survives_a_conflict_and_a_second_save_replaces(reviewer):
    article = ArticleFactory()
    fields = form_in(page(reviewer, url_of(article))) | {"verdict": "relevant", "summary": "Mine."}
    decisions.decide(article, UserFactory(), Findings("not_relevant", "Theirs."))

    response = reviewer.post(url_of(article), fields)

    soup = soup_of(response)
    assert (response.status_code, Analysis.objects.get().summary) == (409, "Theirs.")
    assert "Theirs." in soup.select_one(".conflict").text
    reviewer.post(url_of(article), form_in(soup) | {"verdict": "relevant"})
    assert Analysis.objects.get().summary == "Mine."


def test_a_mistake_in_the_form_does_not_hide_a_conflict(reviewer):
    article = ArticleFactory()
    decisions.decide(article, UserFactory(), Findings("not_relevant"))
    response = reviewer.post(url_of(article), {"verdict": "relevant", "tags": "x" * 101})
    assert "Keep each to 100 characters." in response.text
    mended = form_in(soup_of(response)) | {
        "verdict": "relevant",
        "tags": "",
    }
    assert reviewer.post(url_of(article), mended).status_code == 409


def test_typed_text_survives_the_articles_deletion(reviewer):
    url = url_of(ArticleFactory())
    Article.objects.all().delete()
    assert "Mine." in reviewer.post(url, {"verdict": "relevant", "summary": "Mine."}).text
    assert reviewer.get(url).url == QUEUE


def test_a_models_analysis_is_edited_and_leaves_the_list_to_check(reviewer):
    article = ArticleFactory()
    decisions.record_model_analysis(
        article, Findings("relevant", "S", ["A", "B"]), model_name="small"
    )
    assert (
        "by model small" in page(reviewer, f"{LIST}?status=to_check").select_one(".decision").text
    )
    fields = form_in(page(reviewer, url_of(article))) | {"verdict": "relevant", "tags": "tides"}

    reviewer.post(url_of(article), fields)

    analysis = Analysis.objects.get()
    assert Findings.of(analysis) == Findings("relevant", "S", ["A", "B"], ["tides"])
    assert (analysis.author, analysis.model_name) == (reviewer.user.username, "small")
    assert not page(reviewer, f"{LIST}?status=to_check").select(".row")


def test_a_view_only_user_runs_the_admins_other_actions(editor, monkeypatch):
    article, _ = ArticleFactory.create_batch(2)
    stamped = []

    @admin.action(description="Stamp", permissions=["view"])
    def stamp(model_admin, request, articles):
        stamped.extend(articles)

    monkeypatch.setattr(admin.site.get_model_admin(Article), "actions", [stamp])
    assert page(editor, url_of(article)).select_one("button[name=action]").text == "Stamp"
    fields = {"action": "stamp", "_selected_action": article.pk}
    assert editor.post(url_of(article), fields).url == url_of(article)
    editor.post(QUEUE, fields | {"index": 0})
    assert stamped == [article, article]


def test_only_a_superuser_deletes(reviewer):
    article = ArticleFactory()
    decisions.give_verdict(article, reviewer.user, "relevant")
    assert reviewer.post(f"{LIST}{article.pk}/delete/", {"post": "yes"}).status_code == 403
    reviewer.user.is_superuser = True
    reviewer.user.save()
    link = page(reviewer, url_of(article)).find("a", string="Delete")
    reviewer.post(link["href"], {"post": "yes"})
    assert not Article.objects.exists()


def test_a_blank_form_signs_nothing_that_a_model_wrote_meanwhile(reviewer):
    article = ArticleFactory()
    blank = page(reviewer, url_of(article))
    decisions.record_model_analysis(article, Findings("relevant", "Unseen."), model_name="small")
    shown = press(reviewer, blank, "Save as relevant")
    assert Analysis.objects.get().to_check
    press(reviewer, shown, "Save as relevant")
    assert (Analysis.objects.get().summary, Analysis.objects.get().user) == (
        "Unseen.",
        reviewer.user,
    )


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        ("- 5 degrees", ["- 5 degrees"]),
        ("Cold\n- 5 degrees", ["Cold", "- 5 degrees"]),
        ("- Cold\n- 5 ships froze\n• Ice", ["Cold", "5 ships froze", "Ice"]),
    ],
)
def test_a_pasted_list_loses_its_bullets_and_a_number_keeps_its_sign(reviewer, typed, points):
    reviewer.post(url_of(ArticleFactory()), {"verdict": "relevant", "key_points": typed})
    assert Analysis.objects.get().key_points == points


@pytest.mark.parametrize(
    "tag", ["Washington, D.C.", 'a "b", c', '"quoted"', '5" disks', "a;b", "甲、乙"]
)
def test_editing_one_field_leaves_the_rest_as_written(reviewer, tag):
    article = ArticleFactory()
    written = Findings(
        "relevant", "One.\nTwo.", ["* starred", "- 5 degrees"], ["first", tag, "last"]
    )
    decisions.record_model_analysis(article, written, model_name="small")
    soup = page(reviewer, url_of(article))
    typed = {name: text.replace("\n", "\r\n") for name, text in form_in(soup).items()}
    press(reviewer, soup, "Confirm", **typed | {"tags": typed["tags"] + ", new"})
    assert Findings.of(Analysis.objects.get()) == replace(written, tags=[*written.tags, "new"])


def test_a_new_tag_takes_the_spelling_that_is_in_use(reviewer):
    AnalysisFactory(tags=["LLM agents"])
    article = ArticleFactory()
    reviewer.post(url_of(article), {"verdict": "relevant", "tags": "llm-agents, LLM_Agents, Ports"})
    assert Analysis.objects.get(article=article).tags == ["LLM agents", "Ports"]


@pytest.mark.parametrize(
    ("back", "followed"), [("/admin/?x=1", True), ("//elsewhere.example/", False)]
)
def test_saving_returns_to_the_page_of_this_site_that_sent_the_reviewer(reviewer, back, followed):
    address = url_of(ArticleFactory(), urlencode({"back": back}))
    action = page(reviewer, address).select_one("#analysis-form")["action"]
    assert reviewer.post(action, {"verdict": "relevant"}).url == (back if followed else LIST)


def test_the_way_back_leads_to_the_page_that_holds_the_article(reviewer, short_pages):
    articles(*"ABCDEF")
    second = page(reviewer, href(page(reviewer, QUEUE), "Next page"))
    on_d = page(reviewer, second.select(".title")[1]["href"])
    assert titles(page(reviewer, on_d.select_one("[data-key=l]")["href"])) == list("CD")
    on_e = page(reviewer, href(on_d, "Next"))
    assert titles(page(reviewer, on_e.select_one("[data-key=l]")["href"])) == list("EF")
