"""The filters that fold away. ArticleFilter checks their values."""

from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.urls import reverse_lazy

from processing.admin.review.article_list import OF_AN_ANALYSIS, ArticleList
from processing.admin.review.navigation import DIVISIONS, Choice
from processing.models import Origin, SourceType, Topic, Verdict
from processing.models.ranking import WITHOUT_TOPIC
from processing.query.filters import NO_TOPIC, Status

ANY = [("", "Any")]


def _completed(view: str) -> forms.CharField:
    url = reverse_lazy(f"admin:processing_article_{view}")
    return forms.CharField(widget=forms.TextInput({"data-completions": url, "placeholder": "Any"}))


def _day(label: str) -> forms.CharField:
    return forms.CharField(label=label, widget=forms.TextInput({"type": "date"}))


class FilterForm(forms.Form):
    topic = forms.ChoiceField()
    source = _completed("sources")
    type = forms.ChoiceField(choices=ANY + SourceType.choices)
    since, until = _day("Collected from"), _day("Collected until")
    published_since, published_until = _day("Published from"), _day("Published until")
    tag, reviewer = _completed("tags"), _completed("reviewers")
    verdict = forms.ChoiceField(choices=ANY + Verdict.choices)
    checked = forms.ChoiceField(
        label="Checked by a person", choices=[*ANY, ("yes", "Yes"), ("no", "No")]
    )
    decided_since, decided_until = _day("Decided from"), _day("Decided until")

    def __init__(self, shown: ArticleList) -> None:
        super().__init__(initial=shown.narrowing, label_suffix="", use_required_attribute=False)
        self.shown = shown
        for name, value in shown.narrowing.items():
            if name.endswith(("since", "until")) and len(value) != len("2026-05-29"):
                self.fields[name].widget = forms.TextInput()  # a date field would drop a moment
        topics = dict(Topic.objects.values_list("pk", "name"))
        choices = [*ANY, *((name, name) for name in topics.values()), (NO_TOPIC, "No topic")]
        self.fields["topic"] = forms.ChoiceField(choices=choices)
        with suppress(ValidationError):  # it may be given by id, or in another letter case
            self.initial["topic"] = (topics | {WITHOUT_TOPIC: NO_TOPIC}).get(shown.filter.scope)
        if (source := self.initial.get("source", "")).isdecimal():  # other pages link by id
            origins = Origin.objects.filter(pk=source[:18])
            self.initial["source"] = origins.values_list("name", flat=True).first() or source
        if shown.filter.status == Status.AWAITING:
            for name in OF_AN_ANALYSIS - self.initial.keys():
                del self.fields[name]

    @property
    def in_force(self) -> list[Choice]:
        """Those that the page shows nowhere else, each with the list that lacks it."""
        divided_by, _ = DIVISIONS.get(self.shown.filter.status or "", ("", {}))
        return [
            Choice(
                f"{field.label}: {self._said(field)}",
                self.shown.changed(self.shown.chosen_order, **{field.name: ""}).url(),
            )
            for field in self
            if field.value() and field.name not in ("topic", divided_by)
        ]

    def _said(self, field: forms.BoundField) -> Any:
        return dict(getattr(field.field, "choices", [])).get(field.value(), field.value())
