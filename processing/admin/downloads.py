"""The article list as a file."""

from itertools import chain

from django.http import Http404, HttpRequest, JsonResponse, StreamingHttpResponse
from django.utils import timezone

from processing.admin.desk import DeskView
from processing.delivery.export import FORMATS, export
from processing.models import Origin
from processing.query.paging import Order, Walk
from processing.text.cleaning import one_line

MOST_SUGGESTIONS = 20


class Export(DeskView):
    def get(self, request: HttpRequest, format: str) -> StreamingHttpResponse:
        if format not in FORMATS:
            raise Http404
        name = f"articles-{timezone.localdate()}.{format}"
        order = Order.OLDEST if self.listing.is_worklist else Order.NEWEST
        parts = export(Walk(self.listing.filter, order), format)
        return StreamingHttpResponse(
            chain(["\ufeff"], parts) if format == "csv" else parts,  # or Excel misreads UTF-8
            content_type=FORMATS[format].content_type,
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )


class SourceNames(DeskView):
    """Completes the source filter, which could not list thousands."""

    def get(self, request: HttpRequest) -> JsonResponse:
        origins = Origin.objects.filter(name__icontains=one_line(request.GET.get("term", "")))
        names = origins.values_list("name", flat=True).distinct()[:MOST_SUGGESTIONS]
        return JsonResponse({"names": list(names)})
