import pytest
from django.contrib.auth.models import Group, User

from tests.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db

ADD = "/admin/auth/user/add/"


def add_colleague(client, **fields):
    group = Group.objects.get(name="Reviewers").pk
    form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD, "groups": group}
    return client.post(ADD, form | fields, follow=True).text


def test_a_colleague_is_added_in_one_step_and_can_log_in(admin_client, client):
    assert admin_client.get(ADD).context["adminform"].form["is_staff"].value()
    assert "cannot log in" not in add_colleague(admin_client, is_staff="on")
    assert User.objects.get(username="ada").has_perm("processing.add_analysis")
    assert client.post("/admin/login/", {"username": "ada", "password": PASSWORD}).url == "/admin/"


def test_the_administrator_is_told_of_a_group_without_staff_status(admin_client):
    assert "“ada” cannot log in" in add_colleague(admin_client)


@pytest.mark.parametrize(("password", "is_told"), [(PASSWORD, True), ("a guess", False)])
def test_so_is_the_colleague_but_no_stranger(client, password, is_told):
    user = UserFactory(is_staff=False, group="Reviewers")
    page = client.post("/admin/login/", {"username": user.username, "password": password})
    assert (page.status_code, "Staff status" in page.text) == (200, is_told)
