from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst


class ListAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    lookups: tuple[str, ...] = ()  # those that the list's own filters use
    when_empty = ""  # says what the list is for, in its place

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = capfirst(self.opts.verbose_name_plural)
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Django would filter by any field, and so spell out a secret letter by letter."""
        return lookup in self.lookups
