"""An analysis in ordinary form fields."""

import re
from dataclasses import dataclass, replace
from typing import Any

from django import forms

from processing.keywords import parse_keywords
from processing.models import Analysis, Verdict
from processing.review.findings import Findings

_BULLET = re.compile(r"^\s*[-*•]\s+")


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(choices=Verdict.choices)
    seen = forms.UUIDField(required=False)  # the decision that was on the page


class AnalysisForm(VerdictForm):
    summary = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 5, "dir": "auto", "data-key": "w"})
    )
    key_points = forms.CharField(
        required=False, help_text="One a line.", widget=forms.Textarea({"rows": 4, "dir": "auto"})
    )
    tags = forms.CharField(required=False, help_text="Separated by commas.")

    def __init__(self, data: Any = None, *, findings: Findings | None = None) -> None:
        super().__init__(data, label_suffix="")
        if findings:
            self.initial = {
                "summary": findings.summary,
                "key_points": "\n".join(findings.key_points),
                "tags": ", ".join(findings.tags),
            }

    def clean(self) -> None:
        if not self.errors:
            self.findings.cleaned()

    @property
    def written_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("summary", "key_points", "tags")]

    @property
    def findings(self) -> Findings:
        data = self.cleaned_data
        points = [_BULLET.sub("", line) for line in data["key_points"].splitlines() if line.strip()]
        return Findings(data["verdict"], data["summary"], points, parse_keywords(data["tags"]))


@dataclass(frozen=True, slots=True)
class SaveButton:
    verdict: Verdict
    label: str
    keys: str


def save_buttons(analysis: Analysis | None) -> list[SaveButton]:
    """One for each verdict. The first, which Enter presses, keeps the verdict that stands."""
    first = SaveButton(Verdict.RELEVANT, "Save as relevant", "r")
    second = SaveButton(Verdict.NOT_RELEVANT, "Dismiss", "d")
    if analysis and analysis.verdict == second.verdict:
        first, second = (
            replace(second, label="Save as not relevant"),
            replace(first, label="Relevant"),
        )
    if analysis and analysis.to_check:
        first = replace(first, label="Confirm", keys=f"c {first.keys}")
    return [first, second]
