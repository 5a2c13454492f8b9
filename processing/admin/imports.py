"""Imports a file of articles, and keeps the report."""

from itertools import islice
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from processing.admin.base import ListAdmin
from processing.delivery.importing.files import UnreadableFileError
from processing.delivery.importing.importer import Importer
from processing.models import Topic, Verdict
from processing.models.article_import import ArticleImport
from processing.text.cleaning import one_line

MOST_MEGABYTES = 25  # more would outlast a web request
MOST_REFUSALS_KEPT = 1000


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="JSON Lines as Gleanery exports them, or RIS from Zotero, EndNote or Scopus."
    )
    topic = forms.ModelChoiceField(
        Topic.objects.only("name"),
        required=False,
        empty_label="Only those that the file names",
        help_text="Every article in the file joins it.",
    )
    verdict = forms.ChoiceField(
        choices=[("", "None: they join the queue"), *Verdict.choices],
        required=False,
        help_text="For records without an analysis. It teaches the ranking, "
        "and stays out of briefings.",
    )

    def clean_file(self) -> Any:
        if (file := self.cleaned_data["file"]).size > MOST_MEGABYTES * 1_000_000:
            raise forms.ValidationError(
                f"The file is larger than {MOST_MEGABYTES} MB. Use the command import_articles."
            )
        return file


@admin.register(ArticleImport)
class ArticleImportAdmin(ListAdmin):
    when_empty = "Each file that is imported here leaves its report in this list."
    list_display = ["file_name", "result", "username", "imported_at"]
    ordering = ["-imported_at"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if not request.user.has_perm("processing.add_analysis"):
            del form.fields["verdict"]
        if form.is_valid():
            try:
                return self._import(request, **form.cleaned_data)
            except UnreadableFileError as error:
                form.add_error("file", str(error))
        context = {"title": "Import articles", "form": form, "opts": self.opts}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/processing/articleimport/upload.html", context)

    def _import(
        self, request: HttpRequest, file: Any, topic: Topic | None, verdict: str = ""
    ) -> HttpResponse:
        importer = Importer(
            topic.name if topic else "",
            verdict,
            may_analyse=request.user.has_perm("processing.add_analysis"),
            may_add_topics=request.user.has_perm("processing.add_topic"),
        )
        refusals = importer.run(file.file)
        kept = sorted(islice(refusals, MOST_REFUSALS_KEPT), key=lambda refusal: refusal.line)
        more = sum(1 for _ in refusals)
        report = ArticleImport.objects.create(
            file_name=one_line(file.name),
            username=request.user.get_username(),
            result=str(importer.counts),
            refusals=[*map(str, kept), *([f"And {more:,} more."] if more else [])],
        )
        return HttpResponseRedirect(
            reverse("admin:processing_articleimport_change", args=[report.pk])
        )
