"""A source in ordinary fields: no JSON, and no secret that can be read back."""

from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import TextChoices

from collection.admin.inputs import AddressInput, CodeInput, HeadersField, without_login
from collection.extraction.selectors import PAGE_KEYS, SELECTOR_KEYS
from collection.models import ARXIV_API, ScraperSetting
from collection.models.secret_headers import split_credentials
from collection.models.source import LONGEST_URL
from collection.scrapers.factory import scraper_class
from collection.sources.naming import FreeNames, web_address
from collection.validators import validate_selector
from processing.admin.fields import KeywordsField
from processing.models import SourceType
from processing.text.cleaning import one_line

_OPTIONAL = {name for kind in SourceType for name in scraper_class(kind).setting_names}
# The fields that each type ignores, and that the page hides.
UNSUITED = {
    kind: sorted(_OPTIONAL - set(scraper_class(kind).setting_names)) for kind in SourceType.values
}

_KEYWORD_FIELDS = {"keyword_choice", "keywords"}
_WRITE_ONLY = {"new_headers", "forget_headers"}


class KeywordChoice(TextChoices):
    INHERITED = "inherited", "The topic's keywords, or else the default ones"
    NONE = "none", "No filter: keep everything"
    OWN = "own", "Its own keywords"


def _selector_field(help_text: str) -> forms.CharField:
    return forms.CharField(
        required=False,
        validators=[validate_selector],
        widget=CodeInput,
        help_text=help_text,
    )


class SourceForm(forms.ModelForm):  # type: ignore[type-arg]
    url = forms.CharField(
        label="Address",
        required=False,
        max_length=LONGEST_URL,
        widget=AddressInput,
        help_text="The feed, or the blog's list of posts or sitemap. For arXiv, it can stay empty.",
    )
    keyword_choice = forms.ChoiceField(
        label="Filter by",
        choices=KeywordChoice.choices,
        required=False,
        widget=forms.RadioSelect(attrs={"class": "radiolist"}),
    )
    keywords = KeywordsField()
    links = _selector_field("The links to posts, such as “h2 a”. Press “Test” for suggestions.")
    next_page = _selector_field("The link to older posts, if there is one.")
    title = _selector_field("")
    content = _selector_field("The element that holds the article's text.")
    published = _selector_field("")
    author = _selector_field("")
    remove = _selector_field("What to leave out of the text, such as “.newsletter, .related”.")
    new_headers = HeadersField(
        label="Add headers",
        required=False,
        help_text="One “Name: value” a line, such as a Cookie. Each replaces the saved one of its "
        "name, goes only to this address's scheme, host and port, and is never shown again.",
    )
    forget_headers = forms.BooleanField(label="Remove the saved headers", required=False)

    instance: ScraperSetting

    class Meta:
        model = ScraperSetting
        fields = (
            *("source", "source_type", "url", "arxiv_query", "topic", "enabled", "keywords"),
            *("interval_minutes", "fetch_full_text", "fetch_pdf", "pdf_if_relevant"),
            *("use_browser", "path_prefix", "prompt_override"),
        )
        field_classes = {"topic": partial(forms.ModelChoiceField, empty_label="No topic")}
        widgets = {
            "arxiv_query": CodeInput,
            "path_prefix": CodeInput,
            "prompt_override": forms.Textarea({"rows": 4}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._login: dict[str, str] = {}
        self._before = {name: getattr(self.instance, name) for name in _SAVED_FIELDS}
        saved = self.instance.keywords
        choice = KeywordChoice.NONE if saved == [] else KeywordChoice.INHERITED
        self.initial.update(self.instance.selectors or {})
        self.initial.setdefault("keyword_choice", KeywordChoice.OWN if saved else choice)
        self.fields["keywords"].widget.attrs["class"] = "vLargeTextField"
        # The admin's cross beside the topic would delete it, where people expect it to clear it.
        self.fields["topic"].widget.can_delete_related = False
        # The page sends back what it was opened with, so a colleague's later change is left alone.
        for name in self.fields.keys() - _WRITE_ONLY:
            was_shown = not self.is_bound or self.add_initial_prefix(name) in self.data
            self.fields[name].show_hidden_initial = was_shown and bool(self.instance.pk)

    @property
    def changed_fields(self) -> list[str]:
        """The model's fields that `save` has altered."""
        return [name for name, old in self._before.items() if getattr(self.instance, name) != old]

    @property
    def changes_page_selectors(self) -> bool:
        old, new = self._before["selectors"] or {}, self.instance.selectors or {}
        return any(old.get(key) != new.get(key) for key in PAGE_KEYS) and bool(
            set(PAGE_KEYS) - set(UNSUITED[self.instance.source_type])
        )

    @property
    def loses_secrets(self) -> bool:
        """Whether something was typed that a page with errors cannot give back."""
        url = self.data.get("url", "")
        return bool(self.errors and (self.data.get("new_headers") or without_login(url) != url))

    def clean_source(self) -> str:
        name = one_line(self.cleaned_data["source"])
        others = ScraperSetting.objects.exclude(pk=self.instance.pk)
        if name != self._before["source"] and name in FreeNames(
            others.values_list("source", flat=True)
        ):
            raise ValidationError("Another source already has this name.")
        return name

    def clean_url(self) -> str:
        if not self.cleaned_data["url"] and self.data.get("source_type") == SourceType.ARXIV:
            return ARXIV_API
        url, self._login = split_credentials(web_address(self.cleaned_data["url"]))
        return url

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        untouched = {name for name, field in self.fields.items() if field.show_hidden_initial}
        untouched -= set(self.changed_data)
        for name in untouched - _KEYWORD_FIELDS:
            self.errors.pop(name, None)
            values[name] = self._before.get(name, self.initial.get(name, ""))
        for name in UNSUITED.get(values.get("source_type", ""), ()):
            if isinstance(self.fields[name], forms.CharField):
                self.errors.pop(name, None)
                values[name] = ""
        # A refused value stands as typed, or the model would also call it missing.
        selectors = {key: values.get(key, self.data.get(key)) for key in SELECTOR_KEYS}
        self.instance.selectors = {key: text for key, text in selectors.items() if text} or None
        if "arxiv_query" in self.errors:
            self.instance.arxiv_query = self.data["arxiv_query"]
        keeps_keywords = untouched >= _KEYWORD_FIELDS
        values["keywords"] = self._before["keywords"] if keeps_keywords else self._keywords()
        return values

    def save(self, commit: bool = True) -> ScraperSetting:
        self.apply_secrets()
        source: ScraperSetting = super().save(commit)
        return source

    def apply_secrets(self) -> None:
        """Saved headers stay bound to the address that they were entered for, whatever is added."""
        source, typed = self.instance, self.cleaned_data["new_headers"] | self._login
        if self.cleaned_data["forget_headers"]:
            source.set_secret_headers({})
        if typed:
            replaced = {name.lower() for name in typed}
            saved = source.secrets.for_url(source.url)
            kept = {name: value for name, value in saved.items() if name.lower() not in replaced}
            source.set_secret_headers(kept | typed)

    def _keywords(self) -> list[str] | None:
        typed: list[str] | None = self.cleaned_data.get("keywords")
        match self.cleaned_data.get("keyword_choice"):
            case KeywordChoice.INHERITED | KeywordChoice.NONE as choice:
                self.errors.pop("keywords", None)
                return [] if choice == KeywordChoice.NONE else None
            case KeywordChoice.OWN if typed == []:
                self.add_error("keywords", "Enter a keyword, or choose another filter.")
        return typed or None


_SAVED_FIELDS = (*SourceForm.Meta.fields, "selectors", "secret_headers")

FIELDSETS: list[tuple[str | None, Any]] = [
    (None, {"fields": ["source", "source_type", "url", "arxiv_query", "topic"]}),
    (
        "Collecting",
        {
            "fields": [
                "enabled",
                "interval_minutes",
                "fetch_full_text",
                "fetch_pdf",
                "pdf_if_relevant",
                "use_browser",
            ]
        },
    ),
    ("The list of posts", {"fields": ["links", "next_page", "path_prefix"]}),
    ("Keywords", {"fields": ["keyword_choice", "keywords"]}),
    (
        "Each article's page",
        {
            "fields": PAGE_KEYS,
            "classes": ["collapse"],
            "description": "Gleanery finds these by itself. Give a CSS selector where it is wrong.",
        },
    ),
    ("Analysis", {"fields": ["prompt_override"], "classes": ["collapse"]}),
    ("Secret headers", {"fields": ["new_headers", "forget_headers"], "classes": ["collapse"]}),
]
