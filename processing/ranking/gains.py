"""Whether ranking works, judged by the scores that articles had before people decided them."""

from dataclasses import dataclass
from itertools import accumulate
from math import ceil
from uuid import UUID

from processing.models import Analysis, Verdict
from processing.models.analysis import JUDGED

DECISIONS_COUNTED = 1000
FEWEST_DECISIONS = 10


@dataclass(frozen=True, slots=True)
class Gain:
    """Reading the likeliest first, `found[n]` relevant articles were among the first n."""

    found: list[int]

    @property
    def read(self) -> int:
        return len(self.found) - 1

    @property
    def relevant(self) -> int:
        return self.found[-1]

    @property
    def fifth(self) -> int:
        return ceil(self.read / 5)

    @property
    def found_in_fifth(self) -> int:
        return self.found[self.fifth]

    @property
    def chance_in_fifth(self) -> float:
        return self.relevant * self.fifth / self.read


def gain_of(scope: UUID) -> Gain | None:
    """None until there are enough decisions, of both kinds, on articles that had a score."""
    scored = Analysis.objects.filter(JUDGED, article__scores__scope=scope).order_by("-saved_at")
    rows = scored.values_list("article__story", "article__scores__value", "verdict")
    stories = {story: (value, verdict) for story, value, verdict in rows[:DECISIONS_COUNTED]}
    ranked = sorted(stories.values(), key=lambda decided: -decided[0])
    gain = Gain(list(accumulate((verdict == Verdict.RELEVANT for _, verdict in ranked), initial=0)))
    return gain if gain.read >= FEWEST_DECISIONS and 0 < gain.relevant < gain.read else None
