"""Keeps a scope's scores in step with its verdicts and its queue, doing no more than that needs."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import batched
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from processing.models.ranking import Ranker, Score
from processing.ranking.documents import read_documents
from processing.ranking.scopes import Scope
from processing.ranking.scores import SCORES_AT_ONCE, delete_scores, save_scores
lazy from processing.ranking.learner import learn
lazy from processing.ranking.model import Model

# What a worker scores in one go. In a longer queue the others keep their earlier scores.
NEWEST_SCORED = 20_000
LIKELIEST_SCORED = 2000
# New articles bring new words, so it learns again once they are this share of those it knows.
GROWTH_TOLERATED = 0.2
LONGEST_UNLEARNED = timedelta(days=1)


def scopes_in_turn() -> list[Scope]:
    """Those that have waited longest come first. Forgets the scopes of deleted topics."""
    known = Ranker.objects.order_by(F("learned_at").asc(nulls_first=True))
    turns = {scope: turn for turn, scope in enumerate(known.values_list("scope", flat=True))}
    scopes = Scope.all()
    for gone in turns.keys() - {scope.id for scope in scopes}:
        delete_scores(Score.objects.filter(scope=gone))
        Ranker.objects.filter(scope=gone).delete()
    return sorted(scopes, key=lambda scope: turns.get(scope.id, -1))


def update(scope: Scope) -> bool:
    """Learns if something has changed, else scores what is new. Says whether it did either."""
    ranker = _ranker_of(scope)
    delete_scores(scope.strays())
    if not scope.waiting().exists():
        return False
    new = list(scope.waiting(unscored=True)[:NEWEST_SCORED]) if ranker.examples else []
    if _is_outdated(ranker, scope, len(new)):
        scores = Score.objects.filter(scope=scope.id, awaiting=True).order_by("-value")
        likeliest = scores.values_list("article", flat=True)[:LIKELIEST_SCORED]
        ids = list(dict.fromkeys([*likeliest, *scope.waiting()[:NEWEST_SCORED], *new]))
        return _learn(ranker, scope, ids)
    if new and ranker.model:
        _score(scope, Model.from_bytes(ranker.model), new)
        Ranker.objects.filter(pk=ranker.pk).update(scored_since=F("scored_since") + len(new))
    return bool(new)


def rank(scope: Scope) -> int | None:
    """Learns afresh and scores the whole queue. Says how many, or None with nothing to learn."""
    ranker = _ranker_of(scope)
    delete_scores(scope.strays())
    ids = list(scope.waiting())
    return len(ids) if not ids or _learn(ranker, scope, ids) else None


def _ranker_of(scope: Scope) -> Ranker:
    return Ranker.objects.defer("model").get_or_create(scope=scope.id)[0]


def _is_outdated(ranker: Ranker, scope: Scope, new: int) -> bool:
    return (
        not ranker.learned_at
        or ranker.learned_at < timezone.now() - LONGEST_UNLEARNED
        or ranker.learned_changes != ranker.verdict_changes
        or ranker.interest != scope.interest
        or ranker.scored_since + new > ranker.examples * GROWTH_TOLERATED
    )


def _learn(ranker: Ranker, scope: Scope, ids: Sequence[UUID]) -> bool:
    if examples := scope.examples():
        model = learn(examples)
        _score(scope, model, ids)
    else:
        delete_scores(Score.objects.filter(scope=scope.id, awaiting=True))
    # Noted last, so that work which was cut short is done again.
    Ranker.objects.filter(pk=ranker.pk).update(
        learned_changes=ranker.verdict_changes,
        learned_at=timezone.now(),
        interest=scope.interest,
        examples=len(examples.ids) if examples else 0,
        scored_since=0,
        model=model.to_bytes() if examples else None,
    )
    return bool(examples)


def _score(scope: Scope, model: Model, ids: Sequence[UUID]) -> None:
    for batch in batched(ids, SCORES_AT_ONCE):
        scored = model.score(list(read_documents(batch)))
        save_scores(scope.id, dict(zip(batch, scored, strict=True)))
