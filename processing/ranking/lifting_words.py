"""Names the few words that raised an article's score most."""

import re

import numpy as np

from processing.ranking.documents import Document
from processing.ranking.features import STOP_WORDS, Features, Values, label_feature, stems_and_pairs
from processing.text.scripts import UNSPACED
from processing.text.words import spaced_words

MOST_WORDS = 4
CANDIDATES = 20
FAINTEST = 0.15  # as a share of the strongest

_UNSPACED_PAIR = re.compile(rf"[{UNSPACED}]{{2}}")
_ACCENTED_WORD = re.compile(r"\b[a-z]*[^\W\x00-\x7f]\w*")


def lifting_words(document: Document, features: Features, lifts: Values) -> list[str]:
    """`lifts` says what each of the document's features added to its score."""
    names = _names(document)
    strongest = [at for at in np.argsort(-lifts)[:CANDIDATES].tolist() if lifts[at] > 0]
    named = [(name, lifts[at]) for at in strongest if _is_telling(name := names.get(features[at]))]
    return [str(name) for name, lift in named[:MOST_WORDS] if lift >= FAINTEST * named[0][1]]


def _names(document: Document) -> dict[int, str]:
    """For each feature that can be shown, its first word as the article spells it."""
    text = f"{document.title}\n{document.text}".lower()
    words = spaced_words(text).split()
    stems, pairs = stems_and_pairs(words)
    names = {label_feature(label): label for label in document.labels}
    if _UNSPACED_PAIR.search(text):  # there one character says little
        joined = zip(pairs.tolist(), map(str.__add__, words, words[1:], strict=False), strict=True)
        names |= {pair: both for pair, both in joined if _UNSPACED_PAIR.fullmatch(both)}
    if not text.isascii():
        spellings = {spaced_words(word): word for word in _ACCENTED_WORD.findall(text)}
        words = [spellings.get(word, word) for word in words]
    return names | dict(zip(stems[::-1].tolist(), words[::-1], strict=True))


def _is_telling(name: str | None) -> bool:
    return bool(name and name[1:] and name not in STOP_WORDS and not name.isdecimal())
