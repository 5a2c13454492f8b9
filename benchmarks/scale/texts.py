"""Texts stitched from short runs of the corpus's words, so that phrases are real ones."""

import random
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.speed.workloads import gold_pages
from processing.text.preparation import Prepared, prepare

WORDS = 150  # an abstract


class Texts:
    def __init__(self, corpus: Path) -> None:
        texts = (gold.get("text", "") for _, _, gold in gold_pages(corpus))
        # A "word" of unspaced Japanese can be a whole paragraph, which would make copies.
        self.words = [word for word in " ".join(texts).split() if len(word) <= 30]
        self.runs = [" ".join(self.words[start : start + 3]) for start in range(len(self.words))]
        # Drawn from running text, so common words come up as often as they are used.
        self.terms = [word for word in self.words if word.isalpha() and len(word) > 4]
        self.commonest = [word for word, _ in Counter(self.words).most_common(12) if word.isalpha()]

    def text(self, length: int) -> str:
        return " ".join(random.choices(self.runs, k=length // 3))

    def term(self) -> str:
        return random.choice(self.terms)


texts_of = cache(Texts)


def prepared_texts(corpus: Path, count: int) -> list[tuple[str, Prepared]]:
    """Runs in a process of its own, as the parsers do."""
    texts = [texts_of(corpus).text(WORDS) for _ in range(count)]
    return [(text, prepare(text)) for text in texts]
