"""“Dismiss the rest”, which first offers a random sample of what would go unread."""

import random
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict

from processing.admin.review.article_list import cursor_in
from processing.admin.review.base import ReviewView
from processing.admin.review.rows import rows_for
from processing.admin.review.selection import Snapshot, dismiss_unread
from processing.models import Analysis, Article, Verdict
from processing.models.analysis import JUDGED
from processing.query.paging import BAD_CURSOR, Cursor

SAMPLE_SIZE = 20
DOUBT = 0.05  # the chance that a share above the stated one would still give a sample with none


@dataclass(frozen=True)
class SpotCheck:
    """It lives in the page's address, so that reloading draws no new sample."""

    sample: list[UUID]
    among: int  # how many stories the sample was drawn from

    @classmethod
    def of(cls, query: QueryDict) -> Self | None:
        with suppress(ValueError):
            sample = query.get("sample", "").split(".")[:SAMPLE_SIZE]
            return cls(list(map(UUID, sample)), int(query.get("among", "")[:9]))
        return None

    @cached_property
    def _verdicts(self) -> dict[str, int]:
        judged = Analysis.objects.filter(JUDGED, article__in=self.sample)
        return dict(judged.values_list("verdict").annotate(Count("pk")))

    @property
    def read(self) -> int:
        return sum(self._verdicts.values())

    @property
    def found(self) -> int:
        return self._verdicts.get(Verdict.RELEVANT, 0)

    @property
    def unread(self) -> int:
        return self.among - self.read

    @property
    def report(self) -> str:
        if not self.read:
            return ""
        result = f"The spot check found {self.found or 'none'} relevant among {self.read} read."
        if self.read < len(self.sample) or not self.unread:
            return result  # those picked out of a sample are no sample
        if self.found:
            expected = round(self.unread * self.found / self.read)
            return f"{result} At that rate, the other {self.unread:,} hold about {expected:,} more."
        most = ceil(self.unread * (1 - DOUBT ** (1 / self.read)))
        return f"{result} The other {self.unread:,} could still hold up to {most:,}."


class DismissRest(ReviewView):
    def get(self, request: HttpRequest) -> HttpResponse:
        if not (spot_check := SpotCheck.of(request.GET)):
            return self._draw_sample()
        places = [Cursor(pk) for pk in spot_check.sample]
        return self.render(
            "rest",
            title="Dismiss the rest",
            spot_check=spot_check,
            below=Article.objects.only("title").filter(pk=self.place.pk).first(),
            rows=rows_for(places, self.article_list, back=request.get_full_path()),
            page_url=request.get_full_path(),
            list_url=f"{self.list_url}#article-{self.place.pk}",
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        dismiss_unread(request, self.user, self._rest(), self.list_url)
        if spot_check := SpotCheck.of(request.GET):
            messages.info(request, spot_check.report)
        return self.leave_for(self.article_list.url())

    @cached_property
    def place(self) -> Cursor:
        self.require(self.user.has_perm("processing.add_analysis"))
        if not self.article_list.filter.is_queue or not (at := cursor_in(self.request.GET, "at")):
            raise ValidationError(BAD_CURSOR)
        return at

    @property
    def list_url(self) -> str:
        return self.article_list.url(after=self.request.GET.get("after"))

    def _rest(self) -> QuerySet[Article]:
        snapshot = Snapshot.parse(self.request.GET.get("as_of", ""))
        return snapshot.among(self.article_list.walk.rest(self.place), self.user)

    def _draw_sample(self) -> HttpResponse:
        ids = list(self._rest().values_list("pk", flat=True))
        if not ids:
            messages.info(self.request, "Nothing is waiting below that article.")
            return self.leave_for(f"{self.list_url}#article-{self.place.pk}")
        sample = random.sample(ids, min(len(ids), SAMPLE_SIZE))
        query = self.request.GET.copy()
        query["among"], query["sample"] = str(len(ids)), ".".join(pk.hex for pk in sample)
        return self.leave_for(f"{self.request.path}?{query.urlencode()}")
