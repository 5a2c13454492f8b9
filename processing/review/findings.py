"""What an analysis says, whoever wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.core.exceptions import ValidationError

from processing.models import Analysis, Verdict
from processing.text.cleaning import one_line, storable

LONGEST_SUMMARY = 20_000
LONGEST_KEY_POINT = 2000
LONGEST_TAG = 100
MOST_ITEMS = 100  # key points, or tags


@dataclass(frozen=True, slots=True)
class Findings:
    verdict: str
    summary: str = ""
    key_points: Sequence[str] = ()
    tags: Sequence[str] = ()

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls(analysis.verdict, analysis.summary, analysis.key_points, analysis.tags)

    @property
    def has_text(self) -> bool:
        return bool(self.summary or self.key_points or self.tags)

    def cleaned(self) -> dict[str, Any]:
        """Tidy values for the model's fields. Raises ValidationError, by field, past a limit."""
        summary = storable(self.summary).strip()
        if self.verdict not in Verdict.values:
            raise ValidationError({"verdict": f"Choose from {', '.join(Verdict.values)}."})
        if len(summary) > LONGEST_SUMMARY:
            raise ValidationError({"summary": f"Keep it to {LONGEST_SUMMARY:,} characters."})
        return {
            "verdict": Verdict(self.verdict),
            "summary": summary,
            "key_points": _tidy("key_points", self.key_points, LONGEST_KEY_POINT),
            "tags": _tidy("tags", self.tags, LONGEST_TAG),
        }


def _tidy(field: str, items: Sequence[str], longest: int) -> list[str]:
    """Single lines, without blanks or repeats."""
    if len(items) > MOST_ITEMS:
        raise ValidationError({field: f"Give at most {MOST_ITEMS}."})
    lines: dict[str, str] = {}
    for line in filter(None, map(one_line, items)):
        if len(line) > longest:
            raise ValidationError({field: f"Keep each to {longest:,} characters."})
        lines.setdefault(line.casefold(), line)
    return list(lines.values())
