"""Nothing that a person wrote is lost, and Undo takes back the step that it names."""

from uuid import uuid4

import pytest

from processing.models import Analysis, Article
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import ArticleFactory, UserFactory
from tests.processing.admin.review.pages import (
    QUEUE,
    articles,
    form_in,
    page,
    press,
    titles,
    url_of,
)


@pytest.fixture
def theirs(db):
    findings = Findings("relevant", "Theirs.", ["A point"])
    return decisions.decide(ArticleFactory(title="Tides"), UserFactory(username="ann"), findings)


def history(soup):
    return [
        line.select_one("b").parent.text.split("\n")[0] for line in soup.select(".history > li")
    ]


def write(client, article, summary):
    return press(client, page(client, url_of(article)), "Save as", summary=summary)


def test_undo_brings_back_what_a_return_to_the_queue_removed(reviewer, theirs):
    mine = ArticleFactory()
    write(reviewer, mine, "Mine.")
    returned = press(reviewer, page(reviewer, url_of(theirs.article)), "Return to the queue")
    assert returned.select_one("#last-step").text == "Returned “Tides” to the queue."
    assert form_in(returned)["summary"] == ""  # or saving would sign a colleague's words
    press(reviewer, returned, "Undo")
    standing = Analysis.objects.values_list("username", "summary")
    assert set(standing) == {("ann", "Theirs."), (reviewer.user.username, "Mine.")}


def test_undo_in_a_stale_tab_takes_back_nothing_else(reviewer):
    first, second = articles("A", "B")
    write(reviewer, first, "First.")
    stale = write(reviewer, second, "Second.")
    press(reviewer, stale, "Undo")
    assert "undone already" in press(reviewer, stale, "Undo").text
    assert Analysis.objects.get().article == first


def test_undo_says_when_a_colleague_has_changed_it_since(reviewer):
    article = ArticleFactory()
    after = write(reviewer, article, "Mine.")
    decisions.give_verdict(
        article, UserFactory(), "not_relevant", seen=Analysis.objects.get().decision
    )
    assert "Not undone" in press(reviewer, after, "Undo").text
    assert Analysis.objects.get().verdict == "not_relevant"


def test_text_that_was_returned_or_undone_is_in_the_form_again(reviewer):
    both = articles("A", "B")
    for article in both:
        write(reviewer, article, f"On {article}.")
        press(reviewer, page(reviewer, url_of(article)), "Return to the queue")
    assert [form_in(page(reviewer, url_of(a)))["summary"] for a in both] == ["On A.", "On B."]


def test_text_can_be_brought_back_after_a_return_and_a_bare_verdict(reviewer, theirs):
    press(reviewer, page(reviewer, url_of(theirs.article)), "Return to the queue")
    press(reviewer, page(reviewer, QUEUE), "Relevant: Tides")
    restored = press(reviewer, page(reviewer, url_of(theirs.article)), "Bring this back")
    analysis, me = Analysis.objects.get(), reviewer.user.username
    assert (analysis.author, analysis.summary) == ("ann", "Theirs.")
    deeds = [f"{me} brought", f"{me} marked it relevant", f"{me} returned", "ann marked it"]
    assert all(line.startswith(deed) for line, deed in zip(history(restored), deeds, strict=True))


def test_an_edit_that_was_undone_can_be_brought_back(reviewer):
    article = ArticleFactory()
    write(reviewer, article, "First.")
    undone = press(reviewer, write(reviewer, article, "Second."), "Undo")
    assert Analysis.objects.get().summary == "First."
    assert "changed the summary" in undone.select_one(".history .undone").text
    press(reviewer, undone, "Bring this back")
    assert Analysis.objects.get().summary == "Second."


def test_bringing_back_replaces_nothing_unseen(reviewer, theirs):
    returned = press(reviewer, page(reviewer, url_of(theirs.article)), "Return to the queue")
    decisions.decide(theirs.article, UserFactory(), Findings("relevant", "Newer."))
    assert "has already marked" in press(reviewer, returned, "Bring this back").text
    assert Analysis.objects.get().summary == "Newer."


def test_adding_a_tag_leaves_the_credit_and_shows_in_the_history(reviewer, theirs):
    press(reviewer, page(reviewer, url_of(theirs.article)), "Save as", tags="ports")
    analysis = Analysis.objects.get()
    assert (analysis.author, analysis.saved_at, analysis.tags) == (
        "ann",
        theirs.saved_at,
        ["ports"],
    )
    soup = page(reviewer, url_of(theirs.article))
    assert history(soup)[0].startswith(f"{reviewer.user.username} changed the tags")
    press(reviewer, soup, "Undo")
    assert Analysis.objects.get().tags == []


def test_a_split_can_be_undone(reviewer):
    articles("A", "B", story=uuid4())
    parted = press(reviewer, page(reviewer, QUEUE), "Split off")
    assert titles(parted) == ["A", "B"]
    assert titles(press(reviewer, parted, "Undo")) == ["A"]
    assert Article.objects.values("story").distinct().count() == 1
