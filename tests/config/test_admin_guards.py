"""Walks every admin address of Gleanery's own models, so that a new view is checked too."""

import re
from itertools import product

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from collection.admin.source_buttons import BUTTONS
from processing.review import decisions
from tests.factories import ArticleFactory, SourceFactory

PLACEHOLDER = re.compile(r"<(?:\w+:)?(\w+)>")


@pytest.fixture
def addresses(reviewer):
    source, article = SourceFactory(), ArticleFactory()
    ArticleFactory(story=article.story)
    decision = decisions.give_verdict(article, reviewer.user, "relevant").decision
    home, found = reverse("admin:index"), []  # loading the URLs registers the admins
    for model, model_admin in admin.site._registry.items():
        app, name = model._meta.app_label, model._meta.model_name
        if app not in ("collection", "processing"):
            continue
        ids = [getattr(model.objects.first(), "pk", None)]
        values = {"object_id": ids, "pk": [source.pk], "seen": [decision], "format": ["csv"]}
        values["button"] = list(BUTTONS)
        for pattern in filter(lambda pattern: pattern.name, model_admin.get_urls()):
            route = f"{home}{app}/{name}/{pattern.pattern}"
            choices = product(*(values[key] for key in PLACEHOLDER.findall(route)))
            found += [PLACEHOLDER.sub("{}", route).format(*c) for c in choices if None not in c]
    assert len(found) > 30
    return found


def refuses(client, url):
    return {client.get(url).status_code, client.post(url).status_code} - {405} == {403}


def test_staff_without_permissions_are_refused_everywhere(editor, addresses):
    editor.user.groups.clear()
    for url in addresses:
        assert refuses(editor, url), url


def test_a_reviewer_is_refused_the_editors_pages(reviewer, addresses):
    for url in addresses:
        if "/collection/" in url or "/failedtask/" in url or "/webhook/" in url:
            assert refuses(reviewer, url), url


def test_no_get_writes(admin_client, addresses):
    for url in addresses:
        with CaptureQueriesContext(connection) as queries:
            assert admin_client.get(url).status_code in (200, 302, 403, 405), url
        verbs = {query["sql"].split()[0] for query in queries}
        assert "SELECT" in verbs
        assert not verbs & {"INSERT", "UPDATE", "DELETE"}, url
