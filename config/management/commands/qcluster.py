import time
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from config.backups.sqlite import checkpoint_at_the_end
from config.installation import secret_key
from config.supervisor.reports import run_cluster
from config.supervisor.restarts import supervising, until_stopped
from processing.management.base import GleaneryCommand


class Command(GleaneryCommand):
    help = "Runs workers until Ctrl-C, and replaces them if one dies or hangs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # With this the supervisor starts django-q2's cluster itself.
        parser.add_argument("--report-to", type=int, help=SUPPRESS)

    def handle(self, *args: Any, report_to: int | None, **options: Any) -> None:
        secret_key.check()
        if report_to is not None:
            run_cluster(report_to)
            return
        with until_stopped(), checkpoint_at_the_end(), supervising(log_level="INFO"):
            while True:
                time.sleep(1)
