import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db.models import Q

from collection.extraction import worker
from collection.management.display import progress_bar, summary
from collection.models import ScraperSetting, SourceQuerySet
from processing.db.names import name_key, named
from processing.management.base import GleaneryCommand, UsageError, program
from processing.text.cleaning import one_line
lazy from collection.pipeline.dry_run import dry_run
lazy from collection.pipeline.run import collect

MOST_NAMES_LISTED = 50


class Command(GleaneryCommand):
    help = "Collects now from the enabled sources."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--source",
            action="append",
            default=[],
            metavar="NAME_OR_TYPE",
            help="only the source of this name, or those of this type; can be repeated",
        )
        parser.add_argument("--due", action="store_true", help="only sources whose time has come")
        parser.add_argument(
            "--dry-run", action="store_true", help="only list: fetch no article, store nothing"
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        sources = _choose(options["source"])
        if options["due"]:
            sources = sources.due()
        if sources.enabled().exists():
            worker.warm_up()  # on another core, while this one imports the pipeline
        if options["dry_run"]:
            report = dry_run(sources)
        else:
            with progress_bar(self.stderr if options["json"] else self.stdout) as watch:
                report = collect(sources, by_hand=not options["due"], watch=watch)

        if options["json"]:
            self.stdout.write(json.dumps(report.as_json(), indent=2))
        elif report.sources or report.busy:
            self.stdout.write(summary(report, is_dry_run=options["dry_run"]))
        elif ScraperSetting.objects.enabled().exists():
            self.stdout.write("No source is due.")
        else:
            self.stdout.write(f"There is nothing to collect. {_what_exists()}")
        if failing := [source.source for source in report.sources if source.counts["failed"]]:
            raise CommandError(f"Something failed in: {_names(failing)}.")


def _choose(wanted: list[str]) -> SourceQuerySet:
    sources = ScraperSetting.objects.all()
    if not wanted:
        return sources
    chosen = Q()
    for word in wanted:
        by_name = list(named(sources.enabled(), word, "source").values_list("pk", flat=True))
        meant = Q(pk__in=by_name) | Q(source_type=name_key(word))
        if not sources.enabled().filter(meant).exists():
            raise UsageError(f"No enabled source has the name or type “{word}”. {_what_exists()}")
        chosen |= meant
    return sources.filter(chosen)


def _what_exists() -> str:
    rows = ScraperSetting.objects.order_by("source").values_list("source", "source_type", "enabled")
    names = [f"{name} ({kind}{'' if is_on else ', switched off'})" for name, kind, is_on in rows]
    return (
        (f"The sources are: {_names(names)}." if names else "There are no sources yet.")
        + "\nAdd one in the admin, or with:"
        + f"\n  {program()} add_source https://example.org/feed.xml"
        + f"\n  {program()} add_source arxiv:cs.AI"
    )


def _names(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMES_LISTED} more" if len(names) > MOST_NAMES_LISTED else ""
    return one_line(", ".join(names[:MOST_NAMES_LISTED])) + more
