"""Tells a copy from a look-alike. In doubt they stay apart: a wrong merge hides an article."""

import re
from collections.abc import Sequence

from processing.stories import titles
from processing.stories.differences import Difference, Side, differences
from processing.stories.text import Text

SHARE_OF_SHORTER = 0.7
SHARE_OF_LONGER = 0.55
PASSAGE = 10  # so many new words in one place say something new; fewer are an edit
PASSAGE_IN_REPRINT = 18  # another publisher may rewrite a sentence
NEW_SHARE_OF_PASSAGE = 0.4  # with less, it is a row of small edits
LARGEST_CUT = 0.15  # of a reprint, to make room for its own opening or close
EDITS_PER_FIGURE = 10  # among so many edits, one changed figure is just another
POSTS_THAT_SHOW_A_TEMPLATE = 2
BLANKS = 3  # words; a template has few to fill in, and an editor changes more
LONGEST_CREDIT = 25

_CREDIT = re.compile(
    r"(originally|first) (published|appeared|posted|ran)|(published|appeared) (originally|first)"
    r"|republished|reprinted|syndicated|with permission|rights reserved"
)


def original_of(text: Text, candidates: Sequence[Text]) -> Text | None:
    """The first of the candidates of which the text is a copy."""
    original = next((other for other in candidates if are_copies(text, other)), None)
    return None if original and _fills_in_a_template(text, original, candidates) else original


def are_copies(one: Text, other: Text) -> bool:
    if titles.tell_apart(one, other):
        return False
    if one.spaced_words == other.spaced_words:
        return True
    # Aligning is slow, and a word that the other text lacks is new wherever it stands.
    if _share_too_little([one.words_not_in(other), other.words_not_in(one)], one, other):
        return False
    found = differences(one.words, other.words)
    if one.publisher == other.publisher and _fill_blanks(found, one, other):
        return False
    # A template's posts come from one publisher, so another earns the benefit of a doubt.
    is_reprint = one.publisher != other.publisher and titles.allow_a_reprint(one, other)
    passage = PASSAGE_IN_REPRINT if is_reprint else PASSAGE
    corrections = is_reprint + len(found) // EDITS_PER_FIGURE
    swaps = (each for each in found if _swaps_a_passage(each, passage))
    return not (
        sum(each.changed_figures for each in found) > corrections
        or any(not (is_reprint and _reframes(swap, one, other)) for swap in swaps)
        or _share_too_little([sum(each.sides[n].new for each in found) for n in (0, 1)], one, other)
        or _both_add_a_passage(found, passage)
    )


def _fills_in_a_template(text: Text, bare: Text, candidates: Sequence[Text]) -> bool:
    """A post that is all boilerplate would pass for the original of every other on its site."""
    fellows = [c for c in candidates if c is not bare and c.publisher == text.publisher]
    return (
        len(fellows) >= POSTS_THAT_SHOW_A_TEMPLATE
        and text.spaced_words != bare.spaced_words
        and any(_is_passage(each.sides[0], PASSAGE) for each in differences(text.words, bare.words))
        and not any(are_copies(text, fellow) for fellow in fellows)
    )


def _fill_blanks(found: Sequence[Difference], one: Text, other: Text) -> bool:
    """As "open" and "closed" do, or one name in place of another."""
    edits = [each for each in found if _is_small_edit(each)]
    changed = [
        (set(ours.words) - set(theirs.words), set(theirs.words) - set(ours.words))
        for ours, theirs in (each.sides for each in edits)
    ]
    most = max((len(set().union(*side)) for side in zip(*changed, strict=True)), default=0)
    return 0 < most <= BLANKS or any(
        ours & one.names and theirs & other.names for ours, theirs in changed
    )


def _is_small_edit(difference: Difference) -> bool:
    """Words that are only added at an end, such as a byline, are none."""
    is_addition = difference.is_at_edge and not all(side.words for side in difference.sides)
    return not is_addition and not any(_is_passage(side, PASSAGE) for side in difference.sides)


def _swaps_a_passage(difference: Difference, passage: int) -> bool:
    if not all(_is_passage(side, passage) for side in difference.sides):
        return False
    return not (difference.is_at_edge and sum(map(_is_credit, difference.sides)) == 1)


def _reframes(swap: Difference, *texts: Text) -> bool:
    """One text's opening or close was cut, and another put in its place."""
    shares = (len(s.words) / len(text.words) for s, text in zip(swap.sides, texts, strict=True))
    return swap.is_at_edge and min(shares) <= LARGEST_CUT


def _share_too_little(new_words: Sequence[int], *texts: Text) -> bool:
    longer, shorter = sorted(
        1 - new / len(text.words) for new, text in zip(new_words, texts, strict=True)
    )
    return shorter < SHARE_OF_SHORTER or longer < SHARE_OF_LONGER


def _both_add_a_passage(found: Sequence[Difference], passage: int) -> bool:
    """Somewhere in mid-text. After a cut, only the original seems to."""
    inside = [each for each in found if not each.is_at_edge]
    return all(any(_is_passage(each.sides[n], passage) for each in inside) for n in (0, 1))


def _is_passage(side: Side, passage: int) -> bool:
    return side.new >= max(passage, NEW_SHARE_OF_PASSAGE * len(side.words))


def _is_credit(side: Side) -> bool:
    return len(side.words) <= LONGEST_CREDIT and bool(_CREDIT.search(" ".join(side.words)))
