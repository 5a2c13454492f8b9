"""Keeps a model to the tags that the desk already uses."""

from collections import Counter
from collections.abc import Iterable
from typing import Self

from processing.models import Analysis
from processing.models.analysis import LONGEST_TAG, tag_key

RECENT_ANALYSES = 2000
TAGS_OFFERED = 40


class Vocabulary:
    def __init__(self, used_tags: Iterable[str]) -> None:
        self._spellings: dict[str, str] = {}
        for tag, _ in Counter(used_tags).most_common():
            self._spellings.setdefault(tag_key(tag), tag)

    @classmethod
    def in_use(cls) -> Self:
        tagged = Analysis.objects.exclude(tags=[]).order_by("-pk").values_list("tags", flat=True)
        return cls(tag for tags in tagged[:RECENT_ANALYSES] for tag in tags)

    def most_used(self) -> list[str]:
        return list(self._spellings.values())[:TAGS_OFFERED]

    def respell(self, tags: Iterable[str]) -> list[str]:
        """Each tag once, as the desk spells it: "Machine-Learning" becomes "machine learning"."""
        usable = {tag_key(tag): tag for tag in tags if tag_key(tag) and len(tag) <= LONGEST_TAG}
        return [self._spellings.get(key, tag) for key, tag in usable.items()]
