import math
from argparse import ArgumentParser
from collections import Counter
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import timezone

from processing.analysis import is_on, jobs
from processing.analysis.run import Result, work_through
from processing.management.base import GleaneryCommand, UsageError
from processing.management.filter_options import add_filters, filter_from
from processing.ranking.tasks import update_for
from processing.text.cleaning import one_line


class Command(GleaneryCommand):
    help = "Sends articles that await analysis to the LLM, likeliest first, and shows the results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--limit", type=int, metavar="N", help="Send at most N articles.")
        add_filters(parser, without="status")

    def handle(self, *args: Any, limit: int | None, **options: Any) -> None:
        if not is_on():
            raise UsageError(
                "The analyser is off. Set GLEANERY_LLM_URL, such as http://localhost:11434/v1, "
                "and GLEANERY_LLM_MODEL."
            )
        if limit is not None and limit < 1:
            raise UsageError("--limit must be 1 or more.")
        backlog = filter_from(options).apply(jobs.unanswered())
        jobs.tidy()
        update_for(math.inf)
        ids = list(jobs.in_turn(backlog))
        results = work_through(ids, settings.GLEANERY_LLM_TIMEOUT)
        totals: Counter[str] = Counter()
        try:
            for result in islice(results, limit and min(limit, len(ids))):
                self.show(result)
                totals.update(
                    analysed=bool(result.verdict), failed=bool(result.error), tokens=result.tokens
                )
        except jobs.DailyCapError as reason:
            self.stderr.write(str(reason))
        self.stdout.write(f"{totals['analysed']:,} analysed, with {totals['tokens']:,} tokens.")
        if given_up := jobs.given_up().count():
            self.stdout.write(
                f"{given_up:,} failed {jobs.MAX_ATTEMPTS} times, or were refused. "
                "Choose Retry in the failure log to allow more attempts."
            )
        if totals["failed"]:
            raise CommandError(f"{totals['failed']:,} could not be analysed.")

    def show(self, result: Result) -> None:
        if result.error:
            self.stderr.write(f"{one_line(result.article.url)}: {result.error.cause}")
        elif result.verdict:
            self.stdout.write(f"{result.verdict:<14}{one_line(result.article.title)}")
        if result.rest and result.rest.until:
            until = f"{timezone.localtime(result.rest.until):%Y-%m-%d %H:%M %Z}"
            self.stderr.write(f"The LLM server is failing or busy. Workers rest until {until}.")
