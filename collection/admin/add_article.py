"""The page that adds one article, PDF or paper by hand."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from collection.admin.inputs import AddressInput
from collection.admin.pages import page
from collection.pipeline.single import add_article
from collection.sources.naming import article_address
from collection.web.errors import FetchError
from processing.models import Topic


class ArticleForm(forms.Form):
    address = forms.CharField(
        label="Address of a page or a PDF, or an arXiv id",
        widget=AddressInput({"placeholder": "example.org/posts/harvest", "autofocus": True}),
    )
    topic = forms.ModelChoiceField(
        Topic.objects.only("name"), required=False, empty_label="No topic"
    )
    title = forms.CharField(required=False, max_length=1000)
    text = forms.CharField(required=False, widget=forms.Textarea({"rows": 12}))

    def clean_address(self) -> str:
        return article_address(self.cleaned_data["address"])

    def clean(self) -> None:
        if self.cleaned_data.get("text") and self.cleaned_data.get("title") == "":
            self.add_error("title", "Give the pasted text a title.")


def form_page(request: HttpRequest, model_admin: Any) -> HttpResponse:
    """Only a POST fetches, so a link on another site cannot cause a request."""
    if not model_admin.has_add_permission(request):
        raise PermissionDenied
    form = ArticleForm(request.POST or None, initial=request.GET.dict())
    error = ""
    if form.is_valid():
        values = form.cleaned_data
        try:
            article, is_new = add_article(
                values["address"], values["topic"], title=values["title"], text=values["text"]
            )
        except ValidationError as refusal:
            form.add_error("address", refusal)
        except FetchError as failure:
            error = str(failure)
        else:
            messages.info(request, "Added the article." if is_new else "This was already stored.")
            return redirect("admin:processing_article_change", article.pk)
    may_paste = bool(error or form["text"].value() or form["title"].value())
    return page(
        request,
        model_admin,
        "add_article",
        "Add an article",
        form=form,
        error=error,
        may_paste=may_paste,
    )
