import pytest
from django.contrib.auth.models import Group, Permission

from config.installation import groups, install

pytestmark = pytest.mark.django_db


def permissions(name):
    return set(Group.objects.get(name=name).permissions.values_list("codename", flat=True))


@pytest.fixture
def upgrade(monkeypatch):
    """Installs a release in which reviewers may also see runs."""
    monkeypatch.setitem(groups.GROUPS["Reviewers"], "run", ("view",))
    return install


@pytest.mark.parametrize("name", groups.GROUPS)
def test_a_new_installation_grants_all_that_is_listed(name):
    assert permissions(name) == groups.codenames(name)


def test_an_upgrade_grants_what_is_new_and_keeps_an_administrators_changes(upgrade):
    reviewers = Group.objects.get(name="Reviewers")
    reviewers.permissions.remove(Permission.objects.get(codename="add_apitoken"))
    reviewers.permissions.add(Permission.objects.get(codename="view_user"))
    Group.objects.filter(name="Reviewers").update(name="Analysts")
    before = permissions("Analysts")

    upgrade()
    assert permissions("Analysts") == before | {"view_run"}

    reviewers.permissions.remove(Permission.objects.get(codename="view_run"))
    upgrade()
    assert permissions("Analysts") == before


def test_a_deleted_group_stays_deleted(upgrade):
    Group.objects.filter(name="Reviewers").delete()
    upgrade()
    assert [group.name for group in Group.objects.all()] == ["Editors"]
