from typing import Any

from django import forms
from django.contrib.admin.widgets import AdminTextareaWidget
from django.core.exceptions import ValidationError

from processing.admin.fields import KeywordsField
from processing.db.names import named
from processing.models import Topic
from processing.search.query import validate_search
from processing.text.cleaning import one_line


class TopicForm(forms.ModelForm):  # type: ignore[type-arg]
    keywords = KeywordsField()

    class Meta:
        model = Topic
        fields = ["name", "description", "search", "keywords", "prompt"]
        widgets = {
            "description": AdminTextareaWidget({"rows": 3}),
            "prompt": AdminTextareaWidget({"rows": 5}),
        }
        help_texts = {
            "description": "What you are looking for, in the words that such articles use. "
            "It orders the queue from the start.",
        }

    class Media:
        css = {"all": ["processing/topic.css"]}
        js = ["processing/topic.js"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A change is measured from what the page showed, which a colleague may have changed since.
        for name, field in self.fields.items():
            was_shown = self.add_initial_prefix(name) in self.data
            field.show_hidden_initial = was_shown or not self.is_bound

    def clean_name(self) -> str:
        """Filters and imports find a topic by its name in any letter case."""
        name = one_line(self.cleaned_data["name"])
        if named(Topic.objects.exclude(pk=self.instance.pk), name).exists():
            raise ValidationError("Another topic already has this name.")
        return name

    def clean_search(self) -> str:
        validate_search(search := one_line(self.cleaned_data["search"]))
        return search
