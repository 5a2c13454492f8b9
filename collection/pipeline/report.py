"""What a run has done so far."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from processing.events import ArticleOutcome

FILTERED = "filtered"
COUNTS = (*(outcome.value for outcome in ArticleOutcome), FILTERED)
PROBLEMS_KEPT = 10  # for each source; the failure log has them all


@dataclass(slots=True)
class SourceReport:
    source: str
    counts: Counter[str] = field(default_factory=Counter)
    pages_missed: int = 0  # given up in this run, whether or not the listed text was stored
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    problems: list[dict[str, str]] = field(default_factory=list)

    def note_problem(self, url: str, cause: str) -> None:
        if len(self.problems) < PROBLEMS_KEPT:
            self.problems.append({"url": url, "cause": cause})

    def as_json(self) -> dict[str, Any]:
        counts = {name: self.counts[name] for name in COUNTS}
        details = {"warnings": self.warnings, "problems": self.problems}
        return {"source": self.source, "error": self.error} | counts | details


@dataclass(slots=True)
class Report:
    sources: list[SourceReport] = field(default_factory=list)
    busy: list[str] = field(default_factory=list)  # sources that another run was collecting
    notices: list[str] = field(default_factory=list)
    steps: int = 0  # sources to list, and then articles to fetch
    steps_done: int = 0

    def totals(self) -> dict[str, int]:
        return {name: sum(source.counts[name] for source in self.sources) for name in COUNTS}

    def as_json(self) -> dict[str, Any]:
        sources = [source.as_json() for source in self.sources]
        return self.totals() | {"sources": sources, "busy": self.busy}
