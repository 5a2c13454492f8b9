"""What an analysis says, whoever wrote it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from django.core.exceptions import ValidationError

from processing.models.analysis import LONGEST_TAG, Verdict, Version, tag_key
from processing.text.cleaning import one_line, storable

LONGEST_SUMMARY = 20_000
LONGEST_KEY_POINT = 2000
MOST_ITEMS = 100  # key points, or tags


@dataclass(frozen=True, slots=True)
class Findings:
    verdict: str
    summary: str = ""
    key_points: Sequence[str] = ()
    tags: Sequence[str] = ()

    @classmethod
    def of(cls, analysis: Version) -> Self:
        return cls(analysis.verdict, analysis.summary, analysis.key_points, analysis.tags)

    @property
    def has_text(self) -> bool:
        return bool(self.summary or self.key_points or self.tags)

    def as_values(self) -> dict[str, Any]:
        return asdict(self) | {"key_points": list(self.key_points), "tags": list(self.tags)}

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
            "key_points": _tidy("key_points", self.key_points, LONGEST_KEY_POINT, str.casefold),
            "tags": _tidy("tags", self.tags, LONGEST_TAG, tag_key),
        }


def _tidy(field: str, items: Sequence[str], longest: int, key: Callable[[str], str]) -> list[str]:
    """Single lines, without blanks or repeats."""
    if len(items) > MOST_ITEMS:
        raise ValidationError({field: f"Give at most {MOST_ITEMS}."})
    lines: dict[str, str] = {}
    for line in filter(None, map(one_line, items)):
        if len(line) > longest:
            raise ValidationError({field: f"Keep each to {longest:,} characters."})
        lines.setdefault(key(line), line)
    return list(lines.values())
