"""ASReview's own default model, which learns from the titles and abstracts that were judged."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

from benchmarks.ranking.trials import Paper


def _new_cycle() -> ActiveLearningCycle:
    return ActiveLearningCycle.from_meta(get_ai_config()["value"])


@lru_cache(maxsize=32)  # every interest meets the same days
def _features(papers: tuple[Paper, ...]) -> Any:
    texts = pd.DataFrame([{"title": p.title, "abstract": p.abstract} for p in papers])
    return _new_cycle().transform(texts)


class Ranker:
    def __init__(self, description: str) -> None:
        self.papers: list[Paper] = []
        self.verdicts: dict[Paper, bool | None] = {}

    def add(self, papers: Sequence[Paper]) -> None:
        self.papers += papers

    def decide(self, verdicts: dict[Paper, bool | None]) -> None:
        self.verdicts |= verdicts

    def queue(self) -> list[Paper]:
        waiting = [row for row, paper in enumerate(self.papers) if paper not in self.verdicts]
        verdicts = enumerate(map(self.verdicts.get, self.papers))
        labels = {row: int(verdict) for row, verdict in verdicts if verdict is not None}
        if len(set(labels.values())) == 2:  # until then it has no model
            features, cycle = _features(tuple(self.papers)), _new_cycle()
            cycle.fit(features[list(labels)], np.array(list(labels.values())))
            waiting = [waiting[place] for place in cycle.rank(features[waiting])]
        return [self.papers[row] for row in waiting]
