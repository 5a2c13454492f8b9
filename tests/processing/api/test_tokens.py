import pytest
from django.contrib.auth.models import Permission, User
from django.core import serializers
from django.test import Client

from processing.models import Analysis, ApiToken
from tests.factories import AnalysisFactory, ArticleFactory, UserFactory
from tests.processing.api.conftest import client_of, post

TOKENS = "/admin/processing/apitoken/"


def status_with(secret):
    return Client().get("/api/articles", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_token_is_shown_once_and_works_until_it_is_deleted(reviewer):
    page = reviewer.post(f"{TOKENS}add/", {"name": "Sample program"})
    secret, token = page.context["secret"], ApiToken.objects.get()
    assert secret in page.text
    assert "no-store" in page["Cache-Control"]
    assert secret not in serializers.serialize("json", [token])
    assert secret not in reviewer.get(f"{TOKENS}{token.pk}/change/").text
    assert (status_with(secret), status_with(token.digest)) == (200, 401)
    assert ApiToken.objects.get().last_used_on

    reviewer.post(f"{TOKENS}{token.pk}/delete/", {"post": "yes"})
    assert status_with(secret) == 401


def test_a_reviewer_manages_only_their_own_tokens(reviewer):
    other = client_of(UserFactory(is_superuser=True)).user
    theirs = ApiToken.objects.get()
    reviewer.post(f"{TOKENS}add/", {"name": "Mine", "user": other.pk})
    reviewer.post(f"{TOKENS}{theirs.pk}/delete/", {"post": "yes"})
    reviewer.post(TOKENS, {"action": "delete_selected", "_selected_action": theirs.pk, "post": "y"})

    assert ApiToken.objects.get(name="Mine").user == reviewer.user
    assert ApiToken.objects.get(user=other) == theirs
    assert theirs.name not in reviewer.get(TOKENS).text


def test_a_superuser_makes_a_token_for_a_programs_account(admin_client):
    program = UserFactory()
    admin_client.post(f"{TOKENS}add/", {"name": "Sample program", "user": program.pk})
    assert ApiToken.objects.get().user == program


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer é\0", "Basic YTpi"])
def test_neither_a_wrong_token_nor_a_session_opens_the_api(reviewer, header):
    response = reviewer.get("/api/articles", headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize("flag", ["is_active", "is_staff"])
def test_a_token_ends_with_its_users_access_to_the_admin(api, flag):
    User.objects.update(**{flag: False})
    assert api.get("/api/articles").status_code == 401


def test_reading_needs_the_permission_to_view_articles(db):
    client, article = client_of(UserFactory()), ArticleFactory()
    assert client.get("/api/articles").status_code == 403
    assert client.get(f"/api/articles/{article.pk}").status_code == 403


def test_adding_and_changing_an_analysis_each_need_their_permission(db):
    editor, article = client_of(UserFactory(group="Editors")), ArticleFactory()
    assert (post(editor, article).status_code, Analysis.objects.count()) == (403, 0)

    editor.user.user_permissions.add(Permission.objects.get(codename="add_analysis"))
    assert post(editor, article).status_code == 201
    assert post(editor, AnalysisFactory(model_name="tiny").article).status_code == 403


def test_reloading_a_new_tokens_page_makes_no_second_token(reviewer):
    secret = reviewer.post(f"{TOKENS}add/", {"name": "Sample program"}).context["secret"]
    again = reviewer.post(f"{TOKENS}add/", {"name": "Sample program"})
    assert "has been made already" in again.text
    assert (ApiToken.objects.count(), status_with(secret)) == (1, 200)
