"""Has stored articles read again: chosen ones, or all of a source's after its selectors change."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html

from collection.admin.pages import page
from collection.models import ScraperSetting
from collection.sources import on_demand
from processing.models import Article


def queue(request: HttpRequest, articles: QuerySet[Article]) -> None:
    if queued := on_demand.fetch_again(articles):
        news = f"{_articles(queued)} will be fetched again in the background. Analyses are kept."
        messages.success(request, news)
    if left := articles.count() - queued:
        messages.warning(
            request,
            f"{_articles(left)} cannot be fetched: there is no page of its own, or its source is "
            "deleted, switched off or set not to fetch.",
        )


def offer(request: HttpRequest, source: ScraperSetting) -> None:
    if count := _stored_by(source).count():
        offer = format_html(
            'New selectors apply from now on. <a href="{}">Apply them to {} already stored</a>.',
            reverse("admin:collection_scrapersetting_fetch_again", args=[source.pk]),
            f"the {_articles(count)}",
        )
        messages.warning(request, offer)


def confirm(request: HttpRequest, model_admin: Any, pk: int) -> HttpResponse:
    if not model_admin.has_change_permission(request):
        raise PermissionDenied
    source = get_object_or_404(ScraperSetting, pk=pk)
    back = reverse("admin:collection_scrapersetting_change", args=[pk])
    if request.method == "POST":
        queue(request, _stored_by(source))
        return redirect(back)
    title = f"Fetch {_articles(_stored_by(source).count())} of “{source}” again"
    note = "Each page is read anew with the source's present selectors. Analyses are kept."
    return page(
        request, model_admin, "source/confirm", title, note=note, verb="Fetch again", back=back
    )


def _stored_by(source: ScraperSetting) -> QuerySet[Article]:
    return Article.objects.filter(origin=source.origin_id)


def _articles(count: int) -> str:
    return f"{count:,} article{pluralize(count)}"
