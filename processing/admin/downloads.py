"""The article list as a file."""

from itertools import chain

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils import timezone

from processing.admin.review.base import ReviewView
from processing.delivery.export import FORMATS, export
from processing.query.paging import BEST, Order, Walk


class Export(ReviewView):
    def get(self, request: HttpRequest, format: str) -> StreamingHttpResponse:
        if format not in FORMATS:
            raise Http404
        name = f"articles-{timezone.localdate()}.{format}"
        listed = self.article_list
        order = Order.NEWEST if listed.order == BEST else listed.order  # so that it has every match
        parts = export(Walk(listed.filter, order), format)
        return StreamingHttpResponse(
            chain(["\ufeff"], parts) if format == "csv" else parts,  # or Excel misreads UTF-8
            content_type=FORMATS[format].content_type,
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )
