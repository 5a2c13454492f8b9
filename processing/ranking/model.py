"""What was learned for one topic: enough to score further articles without learning again."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from processing.ranking.documents import Document
from processing.ranking.features import Values, Vocabulary, count_features
from processing.ranking.lifting_words import lifting_words
from processing.ranking.scores import Scored

NEIGHBOURS = 11
NEIGHBOUR_SHARE = 0.5


@dataclass(frozen=True)
class Model:
    """A linear score, plus a share of that of the most similar articles that it learned from.

    Those landmarks lift an article that is about the right thing in other words.
    """

    vocabulary: Vocabulary
    weights: Values
    landmarks: sparse.csr_array  # a column for each
    landmark_scores: Values
    scale: float = 1
    shift: float = 0

    def score(self, documents: Sequence[Document]) -> list[Scored]:
        """Takes some hundreds at a time, as each is compared with every landmark."""
        vectors = self.vocabulary.vectors(count_features(documents))
        features = self.vocabulary.features[vectors.indices]
        lifts = vectors.data * self.weights[vectors.indices]
        rows = map(slice, vectors.indptr, vectors.indptr[1:], strict=False)
        return [
            Scored(round(float(value), 4), lifting_words(document, features[row], lifts[row]))
            for document, value, row in zip(documents, self.values(vectors), rows, strict=True)
        ]

    def values(self, vectors: sparse.csr_array) -> Values:
        count = min(NEIGHBOURS, len(self.landmark_scores))
        similarity = (vectors @ self.landmarks).toarray()
        nearest = np.argpartition(-similarity, count - 1)[:, :count]
        shares = normalize(np.sqrt(np.take_along_axis(similarity, nearest, axis=1)), "l1")
        nearby = (shares * self.landmark_scores[nearest]).sum(axis=1)
        values: Values = vectors @ self.weights + NEIGHBOUR_SHARE * nearby
        return values * self.scale + self.shift

    def to_bytes(self) -> bytes:
        words, landmarks, file = self.vocabulary, self.landmarks, BytesIO()
        np.savez(
            file,
            *(words.features, words.rarity, self.weights, self.landmark_scores),
            *(landmarks.data, landmarks.indices, landmarks.indptr, [self.scale, self.shift]),
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, saved: bytes | memoryview) -> Self:
        features, rarity, weights, scores, *parts, line = np.load(BytesIO(saved)).values()
        landmarks = sparse.csr_array(tuple(parts), shape=(len(features), len(scores)))
        return cls(Vocabulary(features, rarity), weights, landmarks, scores, *line)
