"""Learns a Model from examples. docs/ranking.md gives the method, and how it was measured."""

from dataclasses import replace
from itertools import chain
from math import ceil, log

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from processing.ranking.documents import Document, read_documents
from processing.ranking.features import STOP_WORDS, Values, Vocabulary, count_features
from processing.ranking.model import Model
from processing.ranking.scopes import Examples
from processing.text.words import spaced_words

REGULARISATION = 0.1  # the SVM's C
INTEREST_WEIGHT = 2  # as an example, where a verdict weighs 1
UNJUDGED_WEIGHT = 0.05  # most are not relevant, so they serve as weak counter-examples
INTEREST_BONUS = 2  # for similarity to the topic's own words
USUAL_SIMILARITY = 0.02
EXPANSION = 2  # the say of related words, which fades as relevant articles take their place
MOST_LANDMARKS = 3000
FAINTEST_LANDMARK_FEATURE = 0.03
USUAL_SHARE = 0.2  # of relevant articles, until a topic's own verdicts say otherwise


def learn(examples: Examples) -> Model:
    interest = " ".join(w for w in spaced_words(examples.interest).split() if w not in STOP_WORDS)
    documents = chain([Document(text=interest)], read_documents(examples.ids))
    with threadpool_limits(1):  # more threads only take the CPU from collection
        return fit(count_features(documents), len(examples.relevant), len(examples.irrelevant))


def fit(counts: sparse.csr_array, relevant: int, irrelevant: int) -> Model:
    """The rows are the interest, then the relevant, the irrelevant and the unjudged articles."""
    vocabulary = Vocabulary.of(counts)
    vectors = vocabulary.vectors(counts)
    interest, articles = vectors[:1].toarray()[0], vectors[1:]
    trust = _trust(articles @ interest, relevant, irrelevant) if interest.any() else 0
    weights = _separate(vectors, relevant, irrelevant, INTEREST_WEIGHT * trust)
    weights += INTEREST_BONUS * trust * interest
    weights += EXPANSION / (1 + relevant) * _related_words(articles, weights)

    landmarks = articles[:: ceil(articles.shape[0] / MOST_LANDMARKS)]
    scores = landmarks @ weights
    faint = landmarks.data < FAINTEST_LANDMARK_FEATURE
    outlines = landmarks.copy()
    outlines.data[faint] = 0
    outlines.eliminate_zeros()
    model = Model(vocabulary, weights, outlines.T.tocsr(), scores - scores.mean())

    # One scale for all topics, on which a topic that is mostly dismissed stands lower.
    share = (relevant + 5 * USUAL_SHARE) / (relevant + irrelevant + 5)
    scores = model.values(landmarks[:: ceil(len(scores) / 500)])
    scale = 1 / (float(scores.std()) or 1)
    shift = log(share / (1 - share)) - scale * float(scores.mean())
    return replace(model, scale=scale, shift=shift)


def _separate(
    vectors: sparse.csr_array, relevant: int, irrelevant: int, interest_weight: float
) -> Values:
    """The weights of a linear SVM, in which both sides weigh the same."""
    unjudged = vectors.shape[0] - 1 - relevant - irrelevant
    sizes = [1, relevant, irrelevant, unjudged]
    weights = np.repeat([interest_weight, 1, 1, UNJUDGED_WEIGHT], sizes)
    # With nothing but dismissals, whatever is unlike them is the best guess.
    is_wanted = np.repeat([True, True, False, not (relevant or interest_weight)], sizes)
    sides = weights[is_wanted].sum(), weights[~is_wanted].sum()
    if not all(sides):
        return np.zeros(vectors.shape[1], np.float32)
    weights *= weights.sum() / 2 / np.where(is_wanted, *sides)
    svm = LinearSVC(C=REGULARISATION, dual=True, tol=0.01, random_state=0)
    return np.array(svm.fit(vectors, is_wanted, sample_weight=weights).coef_[0], np.float32)


def _trust(similarity: Values, relevant: int, irrelevant: int) -> float:
    """From 1 down to 0, as people dismiss the very articles that the interest describes."""
    kept = similarity[:relevant].sum() / max(relevant, 1) + USUAL_SIMILARITY
    dismissed = similarity[relevant : relevant + irrelevant].sum() / max(irrelevant, 1)
    return float(kept / (kept + dismissed))


def _related_words(articles: sparse.csr_array, weights: Values) -> Values:
    """Weights for what the best articles have in common, which move scores as far as `weights`."""
    scores = articles @ weights
    lead = np.maximum(scores - scores.mean(), 0) ** 2
    related: Values = articles.T @ (lead - lead.mean())
    return related * (float(scores.std()) / (float((articles @ related).std()) or 1))
