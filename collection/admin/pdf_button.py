"""A reviewer's button that asks for one paper's PDF."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from collection.admin.pages import TEMPLATES, go_back
from collection.sources import pdf_requests
from processing.models import Article


def markup(request: HttpRequest, article: Article) -> str:
    is_requested = pdf_requests.pdf_is_requested(article)
    if not is_requested and not (_may_ask(request) and pdf_requests.can_fetch_pdf(article)):
        return ""
    context = {"article": article, "is_requested": is_requested}
    return render_to_string(f"{TEMPLATES}/pdf_button.html", context, request)


@require_POST
def press(request: HttpRequest, object_id: UUID) -> HttpResponse:
    if not _may_ask(request):
        raise PermissionDenied
    article = get_object_or_404(Article, pk=object_id)
    if not pdf_requests.pdf_is_requested(article) and not pdf_requests.fetch_pdf(article):
        messages.warning(request, "There is no PDF left to fetch for this article.")
    return go_back(request, "admin:processing_article_change", object_id)


def _may_ask(request: HttpRequest) -> bool:
    allowing = ("processing.add_analysis", "collection.change_scrapersetting")
    return any(map(request.user.has_perm, allowing))
