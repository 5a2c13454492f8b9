"""How a run looks in a terminal."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from django.core.management.base import OutputWrapper
lazy from rich.console import Console
lazy from rich.progress import Progress, TimeElapsedColumn

from collection.pipeline.report import FILTERED, Report
from processing.events import ArticleOutcome
from processing.text.cleaning import one_line

_COLUMNS = {
    ArticleOutcome.NEW: "New",
    ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS: "Still awaiting",
    ArticleOutcome.DUPLICATE: "Duplicate",
    FILTERED: "Filtered",
    ArticleOutcome.FAILED: "Failed",
}
_LONGEST_NAME = 40


@contextmanager
def progress_bar(notices: OutputWrapper) -> Iterator[Callable[[Report], None]]:
    """Gives a function to watch a run with. The bar is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda report: _pass_on(report, lambda line: notices.write(line, str))
        return
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Collecting", total=None)

        def watch(report: Report) -> None:
            _pass_on(report, lambda line: bar.console.out(line, highlight=False))
            label = f"Collecting: {report.totals()[ArticleOutcome.NEW]} new"
            bar.update(task, description=label, total=report.steps, completed=report.steps_done)

        yield watch


def summary(report: Report, *, is_dry_run: bool) -> str:
    """A table of outcomes by source, and then whatever needs attention."""
    sources = sorted(report.sources, key=lambda source: source.source.casefold())
    width = max([len("Source"), *(min(len(source.source), _LONGEST_NAME) for source in sources)])

    def row(name: str, cells: Mapping[str, object]) -> str:
        figures = (f"{cells[key]!s:>{max(len(title), 5)}}" for key, title in _COLUMNS.items())
        return "  ".join([f"{one_line(name):{width}.{width}}", *figures])

    lines = [row("Source", _COLUMNS), *(row(source.source, source.counts) for source in sources)]
    if len(sources) > 1:
        lines.append(row("Total", report.totals()))
    remarks = [f"{name}: another run is collecting it, or just has." for name in report.busy]
    for source in sources:
        problems = [f"{problem['url']}: {problem['cause']}" for problem in source.problems]
        for remark in filter(None, [source.error, *source.warnings, *problems]):
            remarks.append(f"{source.source}: {remark}")
    if is_dry_run:
        remarks.append("This was a dry run: nothing was stored.")
    return "\n".join([*lines, "", *map(one_line, remarks)]).rstrip()


def _pass_on(report: Report, write: Callable[[str], None]) -> None:
    while report.notices:
        write(one_line(report.notices.pop(0)))
