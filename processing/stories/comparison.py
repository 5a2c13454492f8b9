"""Tells a copy from a look-alike. In doubt they stay apart: a wrong merge hides an article."""

import re
from collections import Counter
from collections.abc import Sequence

from processing.stories import titles
from processing.stories.differences import Difference, Text, own_parts, replacements
from processing.stories.figures import changed_figures

SHARE_OF_SHORTER = 0.7
SHARE_OF_LONGER = 0.55
PASSAGE = 10  # so many new words in one place say something new; fewer are an edit
PASSAGE_IN_REPRINT = 20  # another publisher may rewrite a sentence
LARGEST_CUT = 0.15  # of a reprint, to make room for its own opening or close
EDITS_PER_FIGURE = 10  # among so many edits, one changed figure is just another
LONGEST_CREDIT = 25

_CREDIT = re.compile(
    r"(originally|first) (published|appeared|posted|ran)|(published|appeared) (originally|first)"
    r"|republished|reprinted|syndicated|with permission|rights reserved"
)
_Pair = tuple[Difference, Difference]


def are_copies(one: Text, other: Text) -> bool:
    if titles.tell_apart(one, other):
        return False
    if one.spaced_words == other.spaced_words:
        return True
    ours, theirs = own_parts(one, other), own_parts(other, one)
    pairs = list(replacements(ours, theirs))
    # A template's posts come from one publisher, so another earns the benefit of a doubt.
    is_reprint = one.publisher != other.publisher and titles.allow_a_reprint(one, other)
    passage = PASSAGE_IN_REPRINT if is_reprint else PASSAGE
    corrections = is_reprint + len(pairs) // EDITS_PER_FIGURE
    return not (
        _share_too_little((one, ours), (other, theirs))
        or any(
            _swaps_a_passage(pair, passage) and not (is_reprint and _reframes(pair, one, other))
            for pair in pairs
        )
        or sum(map(_changed_figures, pairs)) > corrections
        or all(_adds_a_passage_inside(parts, pairs, passage) for parts in (ours, theirs))
    )


def _share_too_little(*sides: tuple[Text, list[Difference]]) -> bool:
    longer, shorter = sorted(
        1 - sum(len(part.words) for part in own) / len(text.words) for text, own in sides
    )
    return shorter < SHARE_OF_SHORTER or longer < SHARE_OF_LONGER


def _swaps_a_passage(pair: _Pair, passage: int) -> bool:
    ours, theirs = (part.words for part in pair)
    if _is_credit(pair[0]) != _is_credit(pair[1]):
        return False
    return min(_new_words(ours, theirs), _new_words(theirs, ours)) >= passage


def _reframes(pair: _Pair, one: Text, other: Text) -> bool:
    """One text's opening or close was cut, and another put in its place."""
    shares = (len(p.words) / len(text.words) for p, text in zip(pair, (one, other), strict=True))
    return all(part.is_at_edge for part in pair) and min(shares) <= LARGEST_CUT


def _changed_figures(pair: _Pair) -> int:
    return changed_figures(*([*part.before, *part.words, *part.after] for part in pair))


def _adds_a_passage_inside(parts: list[Difference], pairs: list[_Pair], passage: int) -> bool:
    """One in mid-text, with nothing in its place. After a cut, only the original has those."""
    paired = {part for pair in pairs for part in pair}
    return any(len(p.words) >= passage and not p.is_at_edge and p not in paired for p in parts)


def _is_credit(part: Difference) -> bool:
    is_brief = part.is_at_edge and len(part.words) <= LONGEST_CREDIT
    return is_brief and bool(_CREDIT.search(" ".join(part.words)))


def _new_words(words: Sequence[str], known: Sequence[str]) -> int:
    return (Counter(words) - Counter(known)).total()
