"""Finds stored articles that may be copies of a text, at a cost that the archive cannot raise.

A key belongs to the first article that had it, and an article takes the first few of its keys
that are free. So a template's keys are soon gone, and each later post made from it is known by
the words that are its own.

The look-up is written out because, with a dozen keys to an article, the ORM would cost more than
storing the articles does.
"""

import json
from collections.abc import Collection, Sequence
from itertools import filterfalse, islice
from uuid import UUID

from django.db import connection

from processing.db import bulk
from processing.models import StoryKey
from processing.text.fingerprint import VALUES, Fingerprint

# A new intro changes more of a short text's keys, so it holds more of them.
KEYS_OF_SHORT_TEXT, KEYS_OF_LONG_TEXT, LONG_TEXT = 8, 5, 250
SPARE_KEYS = 2  # so many more are looked up at first
FURTHER_LOOKS = (32, VALUES)  # and so many, while too few turn out to be free
LEAST_LIKENESS = 0.33

_SELECT = "SELECT held.key, CAST(article_id AS text), sketch FROM"
_HELD = {
    "sqlite": "json_each(%s) CROSS JOIN processing_storykey held ON held.key = value",
    "postgresql": "processing_storykey held WHERE key = ANY(%s::bigint[])",
}


class Keys:
    """What one batch of fingerprints needs of the table: three reads at most, and one write.

    The transaction must hold the storing turn.
    """

    def __init__(self, fingerprints: Sequence[Fingerprint]) -> None:
        self.holders: dict[int, tuple[str, bytes]] = {}
        self.taken: list[int] = []
        self.looked_up = {each: each.keys(_keys_held(each) + SPARE_KEYS) for each in fingerprints}
        loaded = set().union(*self.looked_up.values())
        self._load(loaded)
        for count in FURTHER_LOOKS:
            if not (further := self._look_further(fingerprints, count) - loaded):
                break
            self._load(further)
            loaded |= further

    def candidates(self, fingerprint: Fingerprint, most: int) -> list[UUID]:
        """The articles that resemble the text, most alike first."""
        holders = dict.fromkeys(filter(None, map(self.holders.get, self.looked_up[fingerprint])))
        if not holders:
            return []
        likeness = {pk: fingerprint.likeness(sketch) for pk, sketch in holders if sketch}
        closest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:most]
        return [UUID(pk) for pk in closest if likeness[pk] >= LEAST_LIKENESS]

    def take(self, fingerprint: Fingerprint, article_id: UUID) -> None:
        free = filterfalse(self.holders.__contains__, self.looked_up[fingerprint])
        chosen = list(islice(free, _keys_held(fingerprint)))
        self.holders |= dict.fromkeys(chosen, (article_id.hex, fingerprint.sketch))
        self.taken += chosen

    def save(self) -> None:
        rows = [(key, *self.holders[key]) for key in sorted(self.taken)]
        bulk.insert(StoryKey, ["key", "article_id", "sketch"], rows)

    def _look_further(self, fingerprints: Sequence[Fingerprint], count: int) -> set[int]:
        """Gives `count` keys to those that may find too few free. Returns all that are wanted."""
        spoken_for = set(self.holders)
        for each in fingerprints:
            keys = self.looked_up[each]
            if len(keys) - len(spoken_for.intersection(keys)) < _keys_held(each):
                keys = self.looked_up[each] = each.keys(count)
            spoken_for.update(keys)
        return spoken_for

    def _load(self, keys: Collection[int]) -> None:
        if keys:
            with connection.cursor() as cursor:
                listed = json.dumps(sorted(keys))  # in order, so that each page is visited once
                if connection.vendor == "postgresql":
                    listed = f"{{{listed[1:-1]}}}"
                cursor.execute(f"{_SELECT} {_HELD[connection.vendor]}", [listed])
                self.holders |= {key: (pk, sketch) for key, pk, sketch in cursor.fetchall()}


def retire(fingerprint: Fingerprint, article_id: UUID) -> None:
    """The keys lead nowhere from now on. They stay taken, or look-ups would stop short at them."""
    StoryKey.objects.filter(key__in=fingerprint.keys(), article_id=article_id).update(sketch=b"")


def _keys_held(fingerprint: Fingerprint) -> int:
    return KEYS_OF_SHORT_TEXT if fingerprint.length < LONG_TEXT else KEYS_OF_LONG_TEXT
