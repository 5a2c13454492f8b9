import pytest
from django.core.management import CommandError, call_command

from processing.models import Article, Topic
from tests.samples import page

pytestmark = pytest.mark.django_db


def test_a_page_is_stored_once_under_its_topic(site, capsys):
    site["/a"] = page("Harvest")
    for topic in ("Farming", "FARMING"):
        call_command("add_article", site.url("/a"), topic=topic)
    added, again = capsys.readouterr().out.splitlines()
    assert added == f"Added “Harvest” <{site.url('/a')}>"
    assert again.startswith("Already stored")
    assert Article.objects.get().topic == Topic.objects.get()


def test_a_failure_and_a_wrong_call_have_their_statuses_and_leave_nothing(site):
    for address, topic, status in [
        (site.url("/"), "New", 1),
        ("no address", "New", 2),
        (site.url("/"), "null", 2),
    ]:
        with pytest.raises(CommandError) as caught:
            call_command("add_article", address, topic=topic)
        assert caught.value.returncode == status
    assert not Article.objects.exists()
    assert not Topic.objects.exists()
