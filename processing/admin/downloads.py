"""The desk's answers that are not pages."""

from django.http import Http404, HttpRequest, JsonResponse, StreamingHttpResponse
from django.utils import timezone

from processing.admin.desk import DeskView
from processing.delivery.export import CONTENT_TYPES, export_lines
from processing.models import Origin
from processing.text.cleaning import one_line

MOST_SUGGESTIONS = 20


class Export(DeskView):
    def get(self, request: HttpRequest, format: str) -> StreamingHttpResponse:
        if format not in CONTENT_TYPES:
            raise Http404
        name = f"articles-{timezone.localdate()}.{format}"
        return StreamingHttpResponse(
            export_lines(self.listing.articles, format),
            content_type=CONTENT_TYPES[format],
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )


class SourceNames(DeskView):
    """Completes the source filter, which could not list thousands."""

    def get(self, request: HttpRequest) -> JsonResponse:
        origins = Origin.objects.filter(name__icontains=one_line(request.GET.get("term", "")))
        names = origins.values_list("name", flat=True).distinct()[:MOST_SUGGESTIONS]
        return JsonResponse({"names": list(names)})
