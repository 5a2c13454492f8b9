"""Importing sources in the admin, after a preview, and exporting them."""

from base64 import b64decode, b64encode
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from collection.admin.pages import page
from collection.sources.transfer import files
from collection.sources.transfer.importing import IMPORT_LOCK, plan_import
from collection.sources.transfer.plan import ImportPlan, RowAction
from collection.sources.transfer.rows import MOST_ROWS, SourceFile, UnreadableFileError
from processing.db.locks import take_turn

MOST_ROWS_SHOWN = 500  # of each kind
PREVIEW_LASTS = timedelta(hours=1)

_NEEDED = [
    "collection.add_scrapersetting",
    "collection.change_scrapersetting",
    "processing.add_topic",
]
_SECTIONS = {
    RowAction.REFUSE: ("Cannot be imported", "bad"),
    RowAction.UPDATE: ("To update", "warning"),
    RowAction.CREATE: ("To create", "good"),
    RowAction.SKIP: ("To skip", ""),
}


class ImportForm(forms.Form):
    file = forms.FileField(
        required=False,
        help_text=f"OPML, CSV, JSON or a list of addresses, up to {files.MOST_MEGABYTES} MB "
        f"and {MOST_ROWS:,} sources.",
    )
    pasted = forms.CharField(
        label="Or paste",
        required=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "example.org/feed.xml\narxiv:cs.AI"}),
        help_text="Addresses, one a line, or cells from a spreadsheet with their header.",
    )

    def clean(self) -> dict[str, Any]:
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted")
        if self.errors:
            return {}
        if bool(file) == bool(pasted):
            raise ValidationError("Either choose a file or paste some addresses.")
        data = file.read(files.MOST_BYTES + 1) if file else str(pasted).encode()
        try:
            return {"data": data, "contents": files.read_sources(data)}
        except UnreadableFileError as error:
            raise ValidationError(str(error)) from None


def import_page(request: HttpRequest, model_admin: Any) -> HttpResponse:
    if not request.user.has_perms(_NEEDED):
        raise PermissionDenied
    if "previewed" in request.POST:
        return _confirm(request, SessionStore(request.POST["previewed"]))
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if not form.is_valid():
        return page(request, model_admin, "transfer/import", "Import sources", form=form)
    plan = _plan(request, form.cleaned_data["contents"])
    previewed = plan.changes_anything and _stash(request, form.cleaned_data["data"])
    context = {"plan": plan, "sections": _sections(plan), "previewed": previewed}
    return page(request, model_admin, "transfer/preview", "Import sources", **context)


def download(request: HttpRequest, model_admin: Any) -> HttpResponse:
    """The sources that the list shows under the same search and filters."""
    if not model_admin.has_view_permission(request):
        raise PermissionDenied
    request.GET = query = request.GET.copy()  # type: ignore[assignment]
    if (name := query.pop("format", ["json"])[-1].lower()) not in files.FORMATS:
        raise Http404
    try:
        sources = model_admin.get_changelist_instance(request).queryset
    except IncorrectLookupParameters:
        raise Http404 from None
    file_format, file_name = files.FORMATS[name], f"sources-{timezone.localdate()}.{name}"
    return HttpResponse(
        files.export_sources(sources, name).encode(file_format.download_encoding),
        content_type=f"{file_format.content_type}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{file_name}"'},
    )


def _plan(request: HttpRequest, contents: SourceFile) -> ImportPlan:
    plan = plan_import(contents)
    changes_a_topic = any(not planned.is_new for planned in plan.topics)
    if changes_a_topic and not request.user.has_perm("processing.change_topic"):
        raise PermissionDenied("The file changes a topic, which you may not do.")
    return plan


def _stash(request: HttpRequest, data: bytes) -> str | None:
    """The file may hold passwords, so it waits on the server, in a session of its own."""
    store = SessionStore()
    store.update({"file": b64encode(data).decode(), "importer": request.user.pk})
    store.set_expiry(PREVIEW_LASTS)
    store.create()
    return store.session_key


@transaction.atomic
def _confirm(request: HttpRequest, store: SessionStore) -> HttpResponse:
    """A second click waits for the first, and is given the same outcome."""
    take_turn(IMPORT_LOCK)
    if store.get("importer") != request.user.pk:
        messages.error(request, "That preview is too old. Start again.")
        return redirect("admin:collection_scrapersetting_import")
    if "outcome" not in store:
        plan = _plan(request, files.read_sources(b64decode(store.pop("file"))))
        plan.carry_out()
        level = messages.WARNING if plan.to(RowAction.REFUSE) else messages.SUCCESS
        store["outcome"] = [level, f"Imported: {plan.summary}."]
        store.save()
    messages.add_message(request, *store["outcome"])
    return redirect("admin:collection_scrapersetting_changelist")


def _sections(plan: ImportPlan) -> list[dict[str, Any]]:
    return [
        {
            "title": title,
            "tone": tone,
            "count": len(steps),
            "steps": steps[:MOST_ROWS_SHOWN],
            "more": len(steps[MOST_ROWS_SHOWN:]),
        }
        for action, (title, tone) in _SECTIONS.items()
        if (steps := plan.to(action))
    ]
