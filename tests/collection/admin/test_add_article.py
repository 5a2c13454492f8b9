import pytest
from django.contrib.auth.models import Group, Permission

from processing.models import Article
from tests.collection.admin.forms import soup, text, values_in
from tests.factories import TopicFactory
from tests.samples import page
from tests.server import Reply

ADD = "/admin/processing/article/add/"


def test_a_reviewer_lands_on_the_new_articles_analysis_form(reviewer, site):
    site["/a"], topic = page("Harvest"), TopicFactory()
    landed = reviewer.post(ADD, {"address": site.url("/a"), "topic": topic.pk}, follow=True)
    article = Article.objects.get()
    assert (article.title, article.topic) == ("Harvest", topic)
    assert str(article.pk) in landed.redirect_chain[-1][0]
    assert soup(landed).select("[name=summary]")


def test_a_known_article_opens_as_it_is(reviewer, site):
    site["/a"] = page("Harvest")
    for _ in range(2):
        landed = reviewer.post(ADD, {"address": site.url("/a")}, follow=True)
    assert "already stored" in text(landed)
    assert Article.objects.count() == len(site.hits("/a")) == 1


def test_the_text_of_a_page_that_cannot_be_read_can_be_pasted(reviewer, site):
    site["/a"] = Reply(status=403)
    assert not soup(reviewer.get(ADD)).select("textarea")
    refused = reviewer.post(ADD, {"address": site.url("/a")})
    assert "403 Forbidden" in text(refused)
    assert not Article.objects.exists()
    pasted = {"title": "Harvest", "text": "One.\r\n\r\nTwo."}
    reviewer.post(ADD, values_in(refused, "#content-main") | pasted)
    assert Article.objects.values_list("title", "content").get() == ("Harvest", "One.\n\nTwo.")


@pytest.mark.parametrize("address", ["two words", "file:///notes.txt", "arxiv:cs.AI"])
def test_what_is_no_article_is_refused(reviewer, address):
    assert "Enter the address of a page" in text(reviewer.post(ADD, {"address": address}))


def test_neither_a_link_nor_someone_without_the_right_causes_a_request(reviewer, site):
    assert site.url("/a") in reviewer.get(ADD, {"address": site.url("/a")}).text
    add = Permission.objects.get(codename="add_article")
    Group.objects.get(name="Reviewers").permissions.remove(add)
    assert reviewer.post(ADD, {"address": site.url("/a")}).status_code == 403
    assert not site.requests
