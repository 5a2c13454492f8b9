"""Serves a feed to whoever knows its address."""

from http import HTTPStatus

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from processing.api.auth import may_view_articles, usable
from processing.delivery import atom, feeds
from processing.models.feed import Feed


@require_safe
@cache_control(private=True, no_cache=True)
@conditional_page
def read_feed(request: HttpRequest, secret: str) -> HttpResponse:
    feed = usable(Feed.objects.filter(secret=secret))
    if feed is None or not may_view_articles(feed.user):
        return _refusal("There is no such feed, or it was revoked.", HTTPStatus.NOT_FOUND)
    address = request.build_absolute_uri(request.path)
    try:
        page = feeds.page_of(feed, address, request.GET.get("before", ""))
    except ValidationError as error:  # its topic, say, was deleted
        return _refusal(" ".join(error.messages), HTTPStatus.NOT_FOUND)
    return HttpResponse(page, content_type=atom.CONTENT_TYPE, headers={"X-Robots-Tag": "noindex"})


def _refusal(cause: str, status: int) -> HttpResponse:
    return HttpResponse(cause, content_type="text/plain; charset=utf-8", status=status)
