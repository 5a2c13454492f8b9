"""The admin for sources, put together from the modules beside it."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IS_POPUP_VAR
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters

from collection.admin import explain, fetch_again, look_up, source_buttons, source_trial, transfer
from collection.admin.pages import TEMPLATES
from collection.admin.progress import overall_progress
from collection.admin.source_actions import ACTIONS
from collection.admin.source_form import FIELDSETS, UNSUITED, SourceForm
from collection.admin.source_list import COLUMNS, SourceChangeList, StateFilter
from collection.admin.source_status import summaries, unused_headers_warning
from collection.models import ScraperSetting
from collection.monitoring.health import worst_first
from collection.sources import editing, on_demand
from collection.web.browser.installation import browser_problem
from processing.admin.base import ListAdmin

_keep_out_of_error_reports = sensitive_post_parameters("address", "url", "new_headers", "pasted")


@admin.register(ScraperSetting)
class SourceAdmin(ListAdmin):
    form = SourceForm
    list_display = COLUMNS
    list_filter = [StateFilter, "source_type", "topic"]
    list_select_related = ["topic"]
    lookups = ("state", "source_type__exact", "topic__id__exact", "topic__isnull")
    search_fields = ["source", "url", "arxiv_query"]
    actions = ACTIONS
    change_list_template = f"{TEMPLATES}/source/list.html"
    change_form_template = f"{TEMPLATES}/source/form.html"
    delete_confirmation_template = f"{TEMPLATES}/source/delete.html"

    def get_urls(self) -> list[URLPattern]:
        def route(pattern: str, view: Any, name: str) -> URLPattern:
            guarded: Callable[..., HttpResponse] = self.admin_site.admin_view(
                _keep_out_of_error_reports(view)
            )
            return path(
                pattern, guarded, {"model_admin": self}, f"collection_scrapersetting_{name}"
            )

        return [
            route("test/", source_trial.results, "test"),
            route("<int:pk>/test/", source_trial.results, "test"),
            route("<int:pk>/press/<slug:button>/", source_buttons.press, "press"),
            route("<int:pk>/fetch-again/", fetch_again.confirm, "fetch_again"),
            route("import/", transfer.import_page, "import"),
            route("export/", transfer.download, "export"),
            route("explain/", explain.answers, "explain"),
            route("explain/<int:pk>/try-again/", explain.try_again, "try_again"),
            *super().get_urls(),
        ]

    # The list

    def get_queryset(self, request: HttpRequest) -> QuerySet[ScraperSetting]:
        return worst_first(ScraperSetting.objects.all())

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[SourceChangeList]:
        return SourceChangeList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"progress": overall_progress}
        return super().changelist_view(request, context | (extra_context or {}))

    # The form

    @method_decorator(_keep_out_of_error_reports)
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    @method_decorator(_keep_out_of_error_reports)
    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The one box, unless the type is already settled."""
        if "_adjust" in request.POST:
            return look_up.to_full_form(request)
        given = request.POST or request.GET
        if "source_type" in given or IS_POPUP_VAR in given:
            return super().add_view(request, *args, **kwargs)
        return look_up.form_page(request, self)

    def get_fieldsets(self, request: HttpRequest, obj: ScraperSetting | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": [*SourceForm.Meta.fields, "selectors"]})]
        return FIELDSETS

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        if obj and not self.has_change_permission(request, obj):
            kwargs["form"] = ModelForm
        return super().get_form(request, obj, *args, **kwargs)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if edited := context["original"]:  # it may hold values that were refused
            saved = self.get_queryset(request).get(pk=edited.pk)
            context |= {
                "title": saved.source,
                "subtitle": None,
                "status": summaries([saved])[saved.pk],
                "header_names": list(saved.secrets.headers),
                "unused_headers": unused_headers_warning(saved),
            }
        context |= {"show_save_and_add_another": False, "unsuited": UNSUITED}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            look_up.give_held_login(request, obj)
            look_up.drop_held_login(request)
            obj.save()
            if obj.interval_minutes:
                on_demand.collect_now(ScraperSetting.objects.filter(pk=obj.pk))
            return
        if editing.save_changes(obj, form.changed_fields):
            messages.info(request, f"“{obj}” is being tried again with the new settings.")
        if "url" in form.changed_fields and (warning := unused_headers_warning(obj)):
            messages.warning(request, warning)
        if "use_browser" in form.changed_fields and obj.use_browser and browser_problem():
            messages.warning(request, browser_problem())
        if form.changes_page_selectors:
            fetch_again.offer(request, obj)

    def response_change(self, request: HttpRequest, obj: ScraperSetting) -> HttpResponse:
        """A button above a form with unsaved changes acts once they are saved."""
        if not (button := source_buttons.BUTTONS.get(request.POST.get("_press", ""))):
            return super().response_change(request, obj)
        messages.success(request, "Your changes were saved.")
        button(self, request, ScraperSetting.objects.filter(pk=obj.pk))
        return redirect(request.get_full_path())

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        if IS_POPUP_VAR in request.POST:
            return super().response_add(request, obj, *args, **kwargs)
        messages.success(request, f"Added “{obj}”.")
        return redirect("admin:collection_scrapersetting_change", obj.pk)

    # Deleting

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would load every listed entry, to name it."""
        return [str(source) for source in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: ScraperSetting) -> None:
        editing.delete(ScraperSetting.objects.filter(pk=obj.pk))
