import pytest
from django_q.models import OrmQ, Success
from django_q.tasks import async_task

from config.installation import secret_key
from config.models import SecretKeyDigest
from tests.running import wait_until

OTHER = {"SECRET_KEY": "another machine's", "GLEANERY_WORKERS": "1"}


@pytest.mark.parametrize("command", [["qcluster"], ["start", "--port", "0"]])
def test_a_worker_with_another_key_refuses_to_start(launch, command):
    async_task("math.floor", 1)
    process = launch(*command, environment=OTHER)
    assert "adopt_secret_key" in process.communicate(timeout=90)[1]
    assert (process.returncode, OrmQ.objects.count()) == (2, 1)


def test_an_upgrade_with_the_wrong_key_does_not_make_it_the_right_one(db, settings):
    SecretKeyDigest.objects.all().delete()
    async_task("math.floor", 1)
    right, settings.SECRET_KEY = settings.SECRET_KEY, OTHER["SECRET_KEY"]
    assert not secret_key.is_the_databases()
    settings.SECRET_KEY = right
    assert secret_key.is_the_databases()


@pytest.mark.slow
def test_a_key_that_is_changed_on_purpose_keeps_the_waiting_tasks(launch):
    task = async_task("math.floor", 1)
    assert "1 waiting task " in launch("adopt_secret_key", environment=OTHER).communicate()[0]
    launch("qcluster", environment=OTHER)
    wait_until(Success.objects.filter(pk=task).exists)
    assert not secret_key.is_the_databases()


@pytest.mark.slow
def test_a_worker_that_was_left_running_with_the_old_key_stops_and_drops_nothing(launch):
    forgotten = launch("qcluster")
    wait_until(Success.objects.filter(pk=async_task("math.floor", 1)).exists)
    launch("adopt_secret_key", environment=OTHER).wait()
    queue = "from django_q.tasks import async_task; async_task('math.floor', 2)"
    launch("shell", "--command", queue, environment=OTHER).wait()

    assert "adopt_secret_key" in forgotten.communicate(timeout=90)[1]
    launch("qcluster", environment=OTHER)
    wait_until(lambda: 2 in [task.result for task in Success.objects.filter(func="math.floor")])
