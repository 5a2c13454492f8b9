"""Finds stored articles that may be copies of a text, at a cost that the archive cannot raise.

A key belongs to the first article that had it, and an article takes the first few of its keys
that are free. So a template's keys are soon gone, and each later post made from it is known by
the words that are its own.
"""

import json
from collections.abc import Collection, Sequence
from itertools import islice
from uuid import UUID

from django.db import connection

from processing.models import StoryKey
from processing.stories.fingerprint import Fingerprint

KEYS_HELD = 8
FIRST_LOOK = 11  # keys that are looked up for every text; the rest, when too few of them are free
LEAST_LIKENESS = 0.33


class Keys:
    """What one batch of fingerprints needs of the table: two reads at most, and one write."""

    def __init__(self, fingerprints: Sequence[Fingerprint]) -> None:
        self.holders: dict[int, tuple[UUID, bytes]] = {}
        self.taken: list[int] = []
        self._load({key for each in fingerprints for key in each.keys[:FIRST_LOOK]})
        crowded, spoken_for = set(), set(self.holders)
        for each in fingerprints:
            free = set(each.keys[:FIRST_LOOK]) - spoken_for
            spoken_for |= free
            if len(free) < KEYS_HELD:
                crowded.update(each.keys[FIRST_LOOK:])
        self._load(crowded)

    def candidates(self, fingerprint: Fingerprint) -> list[UUID]:
        """The articles that resemble the text, most alike first."""
        sketches = dict(filter(None, map(self.holders.get, fingerprint.keys)))
        likeness = {pk: fingerprint.likeness(sketch) for pk, sketch in sketches.items()}
        alike = [pk for pk in likeness if likeness[pk] >= LEAST_LIKENESS]
        return sorted(alike, key=likeness.__getitem__, reverse=True)

    def take(self, fingerprint: Fingerprint, article_id: UUID) -> None:
        free = list(islice((key for key in fingerprint.keys if key not in self.holders), KEYS_HELD))
        self.holders |= dict.fromkeys(free, (article_id, fingerprint.sketch))
        self.taken += free

    def save(self) -> None:
        # Through the ORM, these rows would cost more than the articles themselves.
        rows = [(key, self.holders[key][0].hex, self.holders[key][1]) for key in sorted(self.taken)]
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO processing_storykey (key, article_id, sketch) VALUES (%s, %s, %s)"
                " ON CONFLICT DO NOTHING",
                rows,
            )

    def _load(self, keys: Collection[int]) -> None:
        if not keys:
            return
        # One parameter holds them all: the ORM would prepare each of thousands of keys in turn.
        listed = (
            "ANY(ARRAY(SELECT json_array_elements_text(%s::json)::bigint))"
            if connection.vendor == "postgresql"
            else "(SELECT value FROM json_each(%s))"
        )
        operator = "=" if connection.vendor == "postgresql" else "IN"
        rows = StoryKey.objects.extra(
            where=[f"key {operator} {listed}"], params=[json.dumps(sorted(keys))]
        )
        for key, article_id, sketch in rows.values_list("key", "article_id", "sketch"):
            self.holders[key] = (article_id, bytes(sketch))


def release(fingerprint: Fingerprint, article_id: UUID) -> None:
    StoryKey.objects.filter(key__in=fingerprint.keys, article_id=article_id).delete()
