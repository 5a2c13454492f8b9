"""Races one cluster against two on slow feeds: python -m benchmarks.clusters POSTGRES_URL

It creates and drops a scratch database on that server.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.commands import PROJECT, Gleanery, scratch_database
from benchmarks.speed import web, workloads

FEEDS, LATENCY = 1000, 2.0
COLLECT_NOW = (
    "from collection.sources import on_demand; on_demand.collect_now(ScraperSetting.objects.all())"
)


def race(gleanery: Gleanery, clusters: int) -> float:
    quietly_alone = {"GLEANERY_WORKERS": "1", "GLEANERY_WORKER_LOG_LEVEL": "ERROR"}
    started = [
        subprocess.Popen(
            [sys.executable, PROJECT / "manage.py", "qcluster"],
            env=os.environ | gleanery.environment | quietly_alone,
            start_new_session=True,
        )
        for _ in range(clusters)
    ]
    try:
        time.sleep(5)  # for them to start
        gleanery("shell", "--command", COLLECT_NOW)
        begun = time.perf_counter()
        with psycopg.connect(gleanery.database_url, autocommit=True) as database:
            while database.execute("SELECT count(*) FROM processing_article").fetchone()[0] < FEEDS:
                if time.perf_counter() - begun > 600:
                    raise SystemExit("The clusters did not finish.")
                time.sleep(0.2)
        return time.perf_counter() - begun
    finally:
        for cluster in started:
            os.killpg(cluster.pid, signal.SIGKILL)
            cluster.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    server, port = parser.parse_args().server, web.free_port()
    workload = workloads.one_entry_feeds(port, FEEDS)
    with web.serving(workload.resources, port, LATENCY):
        for clusters in (1, 2):
            with scratch_database(server) as url, TemporaryDirectory() as folder:
                gleanery = Gleanery(Path(folder), url)
                gleanery.set_up(workload.feeds, fetch_full_text=False, interval_minutes=None)
                print(f"{clusters} of them: {race(gleanery, clusters):.1f} s", flush=True)
