import os
import re
import signal
import socket
import stat
from pathlib import Path

import psutil
import requests
from django.conf import global_settings
from django.contrib.auth.models import User

from tests.running import have_ended, wait_until


def test_the_demo_collects_serves_and_stops_leaving_real_data_alone(launch, tmp_path):
    environment = {
        "GLEANERY_DATA_DIR": str(tmp_path),
        "DATABASE_URL": "postgres://nobody@/no-such-database",
    }
    process = launch("start", "--demo", "--port", "0", environment=environment)
    said = "".join(iter(lambda: re.sub("^Press.*\n", "", process.stdout.readline()), ""))
    address, password = (re.search(pattern, said)[1] for pattern in ("at (http.*)", "word: (.*)"))

    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(address)
        login = {"username": "admin", "password": password}
        token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post(f"{address}login/", login | token)
        articles = browser.get(f"{address}processing/article/").text
        styles = browser.get(address.replace("admin/", "static/gleanery/site.css"))
        wait_until(lambda: browser.get(address.replace("admin", "health")).ok)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)

    assert (process.communicate()[1], process.returncode) == ("", 0)
    wait_until(lambda: have_ended(children))
    assert re.search(r"Total +30 +0 +0 +1 +0", said)
    assert "Picking Ripe Tomatoes" in articles
    assert styles.ok
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]
    for name in ("secret-key", "gleanery.sqlite3"):
        assert stat.S_IMODE((tmp_path / "demo" / name).stat().st_mode) == 0o600


def test_the_first_password_stays_out_of_systemds_journal(launch, tmp_path, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    journal = tmp_path / "journal"
    with journal.open("w") as output:
        stream = os.fstat(output.fileno())
        environment = {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"}
        launch("start", "--port", "0", environment=environment, stdout=output)
    wait_until(lambda: "Ctrl-C" in journal.read_text())

    file = Path(re.search(r"password is in (.*)\. Delete", journal.read_text())[1])
    assert User.objects.get(username="admin").check_password(file.read_text())
    assert file.read_text() not in journal.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_port_in_use_is_named(launch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = launch("start", "--port", str(taken.getsockname()[1]))
        assert "Try --port" in process.communicate()[1]
    assert process.returncode == 1
