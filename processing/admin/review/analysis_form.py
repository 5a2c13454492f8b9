"""An analysis in ordinary form fields. What nobody edited comes back as it was."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.urls import reverse_lazy

from processing.keywords import parse_keywords
from processing.models import Analysis, Verdict
from processing.review.findings import MOST_ITEMS, Findings
from processing.review.tags import usual_spelling

_BULLET = re.compile(r"[-*•]\s+")
_SIGNED_NUMBER = re.compile(r"-\s+\d")
# A tag in quotes, which may hold commas. A quote inside it is doubled.
_QUOTED_TAG = re.compile(r'(?:^|(?<=[,;]))\s*"((?:[^"]|"")*)"\s*(?=[,;]|$)')


class SeenForm(forms.Form):
    seen = forms.UUIDField(required=False)  # the decision that was on the page


class AnalysisForm(SeenForm):
    verdict = forms.ChoiceField(choices=Verdict.choices)
    summary = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 4, "dir": "auto", "data-key": "w"})
    )
    key_points = forms.CharField(
        required=False, help_text="One a line.", widget=forms.Textarea({"rows": 3, "dir": "auto"})
    )
    tags = forms.CharField(
        required=False,
        help_text="Separated by commas.",
        widget=forms.TextInput(
            {
                "data-completions": reverse_lazy("admin:processing_article_tags"),
                "data-several": True,
            }
        ),
    )

    def __init__(self, data: Any = None, *, shown: Findings | None = None) -> None:
        super().__init__(data, label_suffix="")
        self.shown = shown or Findings("")
        self.initial = {
            "summary": self.shown.summary,
            "key_points": "\n".join(map(str, self.shown.key_points)),
            "tags": _joined_tags(map(str, self.shown.tags)),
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
        tags = _split_tags(data["tags"])
        if len(tags) <= MOST_ITEMS:
            tags = [tag if tag in self.shown.tags else usual_spelling(tag) for tag in tags]
        return Findings(data["verdict"], data["summary"], self._key_points(), tags)

    def _key_points(self) -> list[str]:
        """Without the bullets of a pasted list. A lone "- 5 degrees" keeps its sign."""
        lines = list(filter(None, map(str.strip, self.cleaned_data["key_points"].splitlines())))
        new = [line for line in lines if line not in self.shown.key_points]
        bulleted = [line for line in new if _BULLET.match(line)]
        is_list = bulleted == new and not all(map(_SIGNED_NUMBER.match, new))
        plain = {
            line: _BULLET.sub("", line, count=1)
            for line in bulleted
            if is_list or not _SIGNED_NUMBER.match(line)
        }
        return [plain.get(line, line) for line in lines]


def _joined_tags(tags: Iterable[str]) -> str:
    return ", ".join(
        tag
        if _split_tags(tag) == [tag] and tag[0] != '"'
        else '"{}"'.format(tag.replace('"', '""'))
        for tag in tags
    )


def _split_tags(text: str) -> list[str]:
    tags: list[str] = []
    for number, piece in enumerate(_QUOTED_TAG.split(text)):
        tags += [piece.replace('""', '"')] if number % 2 else parse_keywords(piece)
    return tags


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
