"""A second tab, a colleague, a double click or a lost network loses and decides nothing."""

from dataclasses import replace
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from processing.admin.review import article_list
from processing.models import Analysis, Article
from processing.review import decisions
from processing.review.findings import Findings
from tests.browser.reviewing import QUEUE, current, heading, verdicts
from tests.factories import PASSWORD, ArticleFactory, ArxivMetadataFactory, UserFactory
from tests.processing.admin.review.pages import LIST, articles, url_of

pytestmark = pytest.mark.slow


@pytest.fixture
def page(log_in, monkeypatch):
    monkeypatch.setattr(article_list, "PAGE_SIZE", 3)
    return log_in("Reviewers")


def status(page):
    return expect(page.locator("#status"))


def last_step(page):
    return expect(page.locator("#last-step"))


def write(page, summary):
    page.get_by_label("Summary").fill(summary)
    page.keyboard.press("Control+Enter")


def test_each_tab_undoes_its_own_steps_a_return_included(page):
    _, theirs, _ = articles("A", "Theirs", "C")
    decisions.decide(theirs, UserFactory(username="ann"), Findings("relevant", "By Ann."))
    page.goto(QUEUE)
    other = page.context.new_page()
    other.goto(url_of(theirs))
    page.keyboard.press("r")
    current(page, "C")
    other.get_by_role("button", name="Return to the queue").click()
    last_step(other).to_have_text("Returned “Theirs” to the queue.")

    page.keyboard.type("uu")
    status(page).to_have_text("There is nothing to undo.")
    assert verdicts() == {}
    other.keyboard.press("u")
    expect(other.get_by_label("Summary")).to_have_value("By Ann.")
    assert Analysis.objects.get().author == "ann"


def test_two_analyses_that_were_undone_both_return_to_their_forms(page):
    first, *_ = articles(*"ABC")
    page.goto(url_of(first))
    for title, following in ("AB", "BC"):
        write(page, f"On {title}.")
        heading(page, following)
    page.keyboard.type("uu")
    expect(page.get_by_label("Summary")).to_have_value("On A.")
    page.keyboard.press("r")
    expect(page.get_by_label("Summary")).to_have_value("On B.")


def test_splitting_off_in_a_list_brings_back_the_analysis_that_was_overwritten(page):
    first, _, third = articles(*"ABC", story=uuid4())
    earlier = decisions.decide(first, UserFactory(), Findings("relevant", "On A."))
    decisions.decide(third, page.user, Findings("relevant", "On C."), seen=earlier.decision)
    page.goto(f"{LIST}?status=relevant")
    page.get_by_text("3 copies of this story").click()
    page.get_by_role("button", name=f"Split off the copy from {third.origin}").click()
    expect(page.locator(".summary")).to_have_text(["On C.", "On A."])


@pytest.mark.parametrize("writer", ["ann", "a model"])
def test_adding_a_tag_changes_nothing_else(page, writer):
    article = ArticleFactory()
    written = Findings("relevant", "One.\nTwo.", ["- 5 degrees"], ["Washington, D.C."])
    if writer == "ann":
        decisions.decide(article, UserFactory(username="ann"), written)
    else:
        decisions.record_model_analysis(article, written, model_name="small")
    page.goto(url_of(article))
    page.get_by_label("Tags").press("End")
    page.keyboard.type(", frost\n")
    heading(page, "The queue is clear")
    analysis = Analysis.objects.get()
    assert Findings.of(analysis) == replace(written, tags=["Washington, D.C.", "frost"])
    assert analysis.author == ("ann" if writer == "ann" else page.user.username)


def test_a_save_that_fails_stays_says_so_and_can_be_repeated(page):
    page.goto(url_of(ArticleFactory()))
    page.context.set_offline(True)
    write(page, "Mine.")
    status(page).to_contain_text("Not saved: the server could not be reached")
    page.context.set_offline(False)
    Session.objects.all().delete()
    page.keyboard.press("Control+Enter")
    status(page).to_contain_text("Not saved: your login has expired")

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Log in in a new tab").click()
    opened.value.get_by_label("Username").fill(page.user.username)
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.keyboard.press("Enter")
    heading(opened.value, "Analysis")
    page.get_by_role("button", name="Save as relevant").click()
    heading(page, "The queue is clear")
    assert Analysis.objects.get().summary == "Mine."


def test_going_on_asks_before_leaving_typed_text_behind(page):
    first, _ = articles("A", "B")
    page.goto(url_of(first))
    page.keyboard.type("wMine.")
    page.keyboard.press("Escape")
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or True):
        page.evaluate("setTimeout(() => document.querySelector('[data-key=j]').click())")
    expect(page.get_by_label("Summary")).to_have_value("Mine.")


def test_clearing_a_searched_queue_skips_nothing(page):
    articles(*"ABCDEFG", content="Tides.")
    page.goto(f"{QUEUE}&q=tides")
    for left in range(7, 0, -1):
        title = page.locator(".row.current .title")
        seen = title.text_content()
        assert Article.objects.filter(awaiting=True).count() == left
        page.keyboard.press("d")
        expect(title.filter(has_text=seen)).to_have_count(0)
    heading(page, "This part of the queue is clear")


@pytest.mark.parametrize("where", ["article", "list"])
def test_a_double_click_dismisses_one_article(page, where):
    *_, last_on_page, _, _, _ = articles(*"ABCDEF")
    page.goto(url_of(last_on_page) if where == "article" else QUEUE)
    if where == "list":
        page.keyboard.type("dd")
        current(page, "C")
    # The browser's clock stands still, so the clicks are a double one however slow the machine.
    page.clock.set_fixed_time(0)
    box = page.get_by_role("button", name="Dismiss").bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    heading(page, "D")
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    page.keyboard.press("u")
    status(page).to_have_text("Undone: Dismissed “C”.")


def test_a_key_signs_nothing_that_a_model_wrote_after_the_list_was_loaded(page):
    first, _ = articles("A", "B")
    page.goto(QUEUE)
    decisions.record_model_analysis(first, Findings("relevant", "Unseen."), model_name="small")
    page.keyboard.press("r")
    expect(page.locator(".row.current .summary")).to_have_text("Unseen.")
    assert Analysis.objects.get().to_check
    page.keyboard.press("r")
    current(page, "B")
    assert Analysis.objects.get().author == page.user.username


def test_selecting_the_whole_list_spares_later_arrivals(page):
    articles(*"ABCD")
    page.goto(QUEUE)
    articles("Late")
    page.get_by_label("Select all on this page").check()
    page.get_by_label("Select the whole list of 4").check()
    page.get_by_role("button", name="Dismiss unread").click()
    expect(page.locator(".row .title")).to_have_text(["Late"])


def test_a_colleagues_verdict_is_shown_and_the_cursor_moves_on(page):
    first, *_ = articles(*"ABC")
    page.goto(QUEUE)
    decisions.give_verdict(first, UserFactory(username="ann"), "relevant")
    page.keyboard.press("d")
    current(page, "B")
    status(page).to_contain_text("ann has already marked this article as relevant")
    expect(page.locator(".decided")).to_contain_text("by ann")


def test_keys_keep_the_place_across_pages(page):
    articles(*"ABCDE")
    page.goto(QUEUE)
    for keys, title in [("jjj", "D"), ("k", "C"), ("j", "D"), ("j", "E")]:
        page.keyboard.type(keys)
        current(page, title)
    page.keyboard.press("Enter")
    heading(page, "Analysis")
    page.keyboard.press("l")
    current(page, "E")
    expect(page.locator(".row .title")).to_have_text(["D", "E"])


def test_every_quick_press_of_undo_counts_across_pages(page):
    articles(*"ABCDEFGH")
    page.goto(QUEUE)
    for keys, title in [("ddd", "D"), ("ddd", "G"), ("d", "H")]:
        page.keyboard.type(keys)
        current(page, title)
    page.keyboard.type("u" * 7)
    current(page, "A")
    assert verdicts() == {}


def test_on_a_phone_the_form_is_near_at_any_depth_of_a_long_paper(page):
    paper = ArxivMetadataFactory(sections={f"Part {n}": "Words. " * 900 for n in range(9)})
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(url_of(paper.article))
    expect(page.get_by_label("Summary")).to_be_in_viewport()
    page.get_by_role("heading", name="Part 8").scroll_into_view_if_needed()
    page.get_by_role("link", name="Analysis").click()
    expect(page.get_by_role("button", name="Dismiss")).to_be_in_viewport()
