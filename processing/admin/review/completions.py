"""Names for fields whose choices could be thousands."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, JsonResponse

from processing.admin.review.base import ReviewView
from processing.models import Analysis, Origin
from processing.review import tags
from processing.text.cleaning import one_line

MOST_NAMES = 8


class Names(ReviewView):
    def get(self, request: HttpRequest) -> JsonResponse:
        return JsonResponse({"names": list(self.names(one_line(request.GET.get("term", ""))))})

    def names(self, typed: str) -> Iterable[str]:
        raise NotImplementedError


class SourceNames(Names):
    def names(self, typed: str) -> Iterable[str]:
        origins = Origin.objects.filter(name__icontains=typed)
        return origins.values_list("name", flat=True).distinct()[:MOST_NAMES]


class TagNames(Names):
    def names(self, typed: str) -> Iterable[str]:
        return tags.completions(typed, MOST_NAMES)


class ReviewerNames(Names):
    def names(self, typed: str) -> Iterable[str]:
        signed = Analysis.objects.filter(username=OuterRef("username"))
        users = User.objects.filter(Exists(signed), username__icontains=typed)
        return users.order_by("username").values_list("username", flat=True)[:MOST_NAMES]
