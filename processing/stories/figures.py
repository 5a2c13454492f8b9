"""Numbers and dates: what sets one day's report apart from the next."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

_SPELLED = """
    two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty
    monday tuesday wednesday thursday friday saturday sunday
    january february march april june july august september october november december
    零 一 二 三 四 五 六 七 八 九 十
"""
_NAMED = frozenset(_SPELLED.split())
_NUMBER = re.compile(r"v?\d|q[1-4]$")  # 12, 3rd, v2, q4


def is_figure(word: str) -> bool:
    return word in _NAMED or (not word.isalpha() and bool(_NUMBER.match(word)))


def changed_figures(ours: Sequence[str], theirs: Sequence[str]) -> int:
    """How many figures have another value between the same two words."""
    if not (any(map(is_figure, ours)) and any(map(is_figure, theirs))):
        return 0
    our_figures, their_figures = Counter(_in_place(ours)), Counter(_in_place(theirs))
    lost = Counter(place for place, _ in (our_figures - their_figures).elements())
    gained = Counter(place for place, _ in (their_figures - our_figures).elements())
    return (lost & gained).total()


def _in_place(words: Sequence[str]) -> Iterator[tuple[tuple[str, str], str]]:
    before, figure = "", []
    for word in [*words, ""]:
        if is_figure(word):
            figure.append(word)
            continue
        if figure:
            yield (before, word), " ".join(figure)
        before, figure = word, []
