"""How much of what a source brings in is worth reading."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Q

from processing.models import Analysis, Verdict
from processing.models.analysis import JUDGED


@dataclass(frozen=True, slots=True)
class Relevance:
    reviewed: int = 0
    relevant: int = 0

    @property
    def share(self) -> float | None:
        return self.relevant / self.reviewed if self.reviewed else None

    def __str__(self) -> str:
        return f"{self.share:.0%} of {self.reviewed:,}" if self.reviewed else ""


def relevance_of(origin_ids: Collection[int]) -> dict[int, Relevance]:
    """People's verdicts on each origin's articles. Unchecked and unread ones are left out."""
    counts = (
        Analysis.objects.filter(JUDGED, origin__in=origin_ids)
        .values_list("origin")
        .annotate(Count("verdict"), found=Count("verdict", filter=Q(verdict=Verdict.RELEVANT)))
    )
    counted = {origin: Relevance(reviewed, relevant) for origin, reviewed, relevant in counts}
    return dict.fromkeys(origin_ids, Relevance()) | counted
