"""Turns documents into TF-IDF vectors of word stems, pairs of stems, and labels."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from processing.ranking.documents import Document
from processing.text.words import spaced_words

STEM_LETTERS = 7  # crude, but it needs no word list and so serves any language
TITLE_REPEATS = 3
OPENING_WORDS = 40  # these count twice
LABEL_REPEATS = 2
PAIR_WEIGHT = 0.5
LEAST_RARITY = 0.3  # of a feature that every document has

# A feature is a hash. Stems and labels take the lower half of the numbers, and pairs the upper.
FIRST_PAIR = 2**21
FEATURES = 2 * FIRST_PAIR

# Rarity discounts such words in any language, but only once there are enough articles to tell.
STOP_WORDS = ENGLISH_STOP_WORDS - {"bill", "fire", "interest", "mill", "system"}

type Features = NDArray[np.int32]
type Values = NDArray[np.float32]


@dataclass(frozen=True)
class Vocabulary:
    features: Features
    rarity: Values  # the inverse document frequency of each

    @classmethod
    def of(cls, counts: sparse.csr_array) -> Self:
        frequencies = np.bincount(counts.indices, minlength=FEATURES)
        is_kept = frequencies > 1
        is_kept[0] = True  # so that there is always a column
        features = np.flatnonzero(is_kept).astype(np.int32)
        rarity = LEAST_RARITY + np.log((1 + counts.shape[0]) / (1 + frequencies[features]))
        rarity[features >= FIRST_PAIR] *= PAIR_WEIGHT
        return cls(features, rarity.astype(np.float32))

    def vectors(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Rows of unit length, with a column for each of the vocabulary's features."""
        damped = (1 + np.log(counts.data), counts.indices, counts.indptr)
        return normalize(sparse.csr_array(damped, counts.shape) @ self._projection, copy=False)

    @cached_property
    def _projection(self) -> sparse.csr_array:
        places = self.features, np.arange(len(self.features), dtype=np.int32)
        return sparse.csr_array((self.rarity, places), shape=(FEATURES, len(self.features)))


def count_features(documents: Iterable[Document]) -> sparse.csr_array:
    """A row for each document."""
    rows = [np.unique(_features(document), return_counts=True) for document in documents]
    features, counts = zip(*rows, strict=True)
    ends = np.cumsum([0, *map(len, features)], dtype=np.int32)
    values = np.concatenate(counts, dtype=np.float32)
    return sparse.csr_array((values, np.concatenate(features), ends), shape=(len(rows), FEATURES))


def stems_and_pairs(words: list[str]) -> tuple[Features, Features]:
    """The feature of each word, and that of each word with the next."""
    stems = np.fromiter(map(_stem, words), np.int64, len(words))
    pairs = FIRST_PAIR + (stems[:-1] * 1_000_003 + stems[1:]) % FIRST_PAIR
    return stems.astype(np.int32), pairs.astype(np.int32)


def label_feature(label: str) -> int:
    return _hash(f"={label.casefold()}")


def _features(document: Document) -> Features:
    title = stems_and_pairs(spaced_words(document.title).split())
    stems, pairs = stems_and_pairs(spaced_words(document.text).split())
    labels = np.array([*map(label_feature, document.labels)] * LABEL_REPEATS, np.int32)
    return np.concatenate([*title * TITLE_REPEATS, stems[:OPENING_WORDS], stems, pairs, labels])


@lru_cache(maxsize=100_000)
def _stem(word: str) -> int:
    return _hash(word.removesuffix("s")[:STEM_LETTERS])


def _hash(text: str) -> int:
    return zlib.crc32(text.encode()) % FIRST_PAIR
