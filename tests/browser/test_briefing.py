import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from processing.delivery import tasks
from processing.delivery.briefings.drafts import Draft
from processing.models import Analysis, ApiToken
from processing.models.webhook import WebhookCall
from tests.factories import PASSWORD, ArticleFactory, TopicFactory
from tests.processing.delivery.conftest import mail_server, receiver  # noqa: F401
from tests.processing.delivery.deciding import issue, pick

DRAFT = "/admin/processing/briefing/draft/"


@pytest.fixture
def open_draft(log_in):
    def open_page():
        page = log_in("Reviewers")
        page.goto(DRAFT)
        return page

    return open_page


def press(page, title, button):
    page.locator("[data-story]", has_text=title).get_by_role("button", name=button).click()
    expect(page.locator("#status")).to_have_text("Saved")


def write(page, text, outcome="Saved"):
    page.get_by_label("Introduction").fill(text)
    expect(page.locator("#status")).to_contain_text(outcome)


def introduction():
    return Draft.of(None).briefing.introduction


def test_from_a_full_queue_to_an_issued_briefing(log_in, mail_server, receiver):  # noqa: F811
    sea = TopicFactory(name="Sea")
    titles = ("Tides", "Gossip", "Currents", "Waves", "Salt", "Kelp")
    for title in titles:
        ArticleFactory(title=title, topic=sea)
    page = log_in("Reviewers")
    page.get_by_role("link", name="Queue", exact=True).click()
    page.wait_for_load_state()
    for key, title in zip("rdrrrr", titles, strict=True):
        page.keyboard.press(key)
        expect(page.locator("#last-step")).to_contain_text(title)
    assert Analysis.objects.count() == 6

    page.locator("#menu").get_by_role("link", name="Briefings").click()
    page.get_by_role("link", name="All topics").click()
    page.wait_for_load_state()
    page.get_by_label("Title").fill("The week at sea")
    write(page, "Calm, mostly.")
    press(page, "Salt", "Hold")
    press(page, "Kelp", "Drop")
    press(page, "Currents", "Move up")
    rows = page.locator(".included > li")
    rows.last.locator(".handle").drag_to(rows.first, target_position={"x": 50, "y": 2})
    expect(rows.locator("h3")).to_have_text(["Waves", "Currents", "Tides"])

    rows.first.get_by_role("link", name="Write a summary").click()
    page.wait_for_load_state()
    page.get_by_label("Summary").fill("They break.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".included .summary")).to_have_text("They break.")

    page.wait_for_load_state()
    page.get_by_role("button", name="Issue…").click()
    page.get_by_role("button", name="Issue", exact=True).click()
    expect(page.locator(".sheet h3")).to_have_text(["Waves", "Currents", "Tides"])
    expect(page.locator(".sheet")).to_contain_text("Calm, mostly.")

    page.wait_for_load_state()
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Copy for email").click()
    expect(page.locator("#status")).to_have_text("Copied.")
    pasted = page.evaluate(
        "async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()"
    )
    assert "They break." in pasted
    assert "Georgia" in pasted

    page.get_by_role("link", name="Send…").click()
    page.get_by_label("Addresses").fill("readers@team.example")
    page.get_by_role("button", name="Send").dblclick()
    expect(page.get_by_role("cell", name="Waiting")).to_be_visible()
    WebhookCall.objects.update(due_at=timezone.now())
    tasks.send_briefings()
    tasks.call_webhooks()
    assert [message["Subject"] for message in mail_server.messages] == ["The week at sea, no. 1"]
    events = sorted(payload["event"] for payload in receiver.payloads)
    assert events == [*["article.relevant"] * 5, "briefing.issued"]

    page.goto(DRAFT)
    expect(rows.locator("h3")).to_have_text(["Salt"])


@pytest.mark.slow
def test_two_people_who_write_at_once_lose_nothing(open_draft):
    for title in ("Tides", "Waves", "Salt"):
        pick(title)
    first, second = open_draft(), open_draft()
    write(first, "Theirs.")
    first.get_by_role("button", name="Drop").first.dblclick(delay=60)
    expect(first.locator(".aside li")).to_have_count(1)
    press(first, "Salt", "Move up")

    write(second, "Mine.", "Not saved")
    expect(second.locator(".clash")).to_contain_text("Theirs.")
    second.get_by_role("button", name="Keep both").click()
    expect(second.locator("#status")).to_have_text("Saved")
    assert introduction() == "Theirs.\n\nMine."
    assert [item.title for item in Draft.of(None).document().items] == ["Salt", "Waves"]

    issue()
    write(second, "Too late.", "has been issued by reviewer")
    expect(second.get_by_label("Introduction")).to_have_value("Too late.")


@pytest.mark.slow
def test_text_waits_on_the_page_for_the_network_and_for_a_new_login(open_draft):
    page = open_draft()
    page.context.set_offline(True)
    write(page, "Offline.", "Not saved. The server did not answer.")
    page.context.set_offline(False)
    Session.objects.all().delete()
    write(page, "Logged out.", "Your login has expired.")

    with page.expect_popup() as popup:
        page.get_by_role("link", name="Log in again").click()
    popup.value.get_by_label("Username").fill(User.objects.get().username)
    popup.value.get_by_label("Password").fill(PASSWORD)
    popup.value.get_by_role("button", name="Log in").click()
    expect(page.locator("#status")).to_have_text("Saved")
    assert introduction() == "Logged out."


def test_a_double_click_and_a_reload_make_one_token_and_show_it(log_in):
    page = log_in("Reviewers")
    page.goto("/admin/processing/apitoken/add/")
    page.get_by_label("Name").fill("Sample program")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator("#token")).to_contain_text("gleanery_")
    page.reload()
    assert ApiToken.objects.count() == 1
