"""Tells a copy from a look-alike. In doubt they stay apart: a wrong merge hides an article."""

from collections.abc import Sequence

from processing.stories import titles
from processing.stories.differences import Difference, Text, own_parts, replacements
from processing.stories.figures import changed_figures

SHARE_OF_SHORTER = 0.7
SHARE_OF_LONGER = 0.55
PASSAGE = 10  # so many new words in one place say something new; fewer are an edit


def are_copies(one: Text, other: Text) -> bool:
    if (
        titles.name_other_editions(one, other)
        or titles.name_other_subjects(one, other)
        or titles.ignore_the_text(one, other)
    ):
        return False
    if one.words == other.words:
        return True
    ours, theirs = own_parts(one, other), own_parts(other, one)
    pairs = list(replacements(ours, theirs))
    # The same headline at another publisher earns the benefit of a doubt.
    is_reprint = one.publisher != other.publisher and titles.are_alike(one, other)
    return (
        _share_enough((one, ours), (other, theirs))
        and not _report_other_figures(pairs, corrections=int(is_reprint))
        and not any(_says_something_else(*pair, may_reframe=is_reprint) for pair in pairs)
        and not (_adds_inside(ours, pairs) and _adds_inside(theirs, pairs))
    )


def _share_enough(*sides: tuple[Text, list[Difference]]) -> bool:
    longer, shorter = sorted(
        1 - sum(len(part.words) for part in own) / len(text.words) for text, own in sides
    )
    return shorter >= SHARE_OF_SHORTER and longer >= SHARE_OF_LONGER


def _report_other_figures(pairs: Sequence[tuple[Difference, Difference]], corrections: int) -> bool:
    changed = 0
    for pair in pairs:
        changed += changed_figures(*([*part.before, *part.words, *part.after] for part in pair))
        if changed > corrections:
            return True
    return False


def _says_something_else(ours: Difference, theirs: Difference, *, may_reframe: bool) -> bool:
    """One passage stands in place of another. A reprint may have its own opening and close."""
    if may_reframe and ours.is_at_edge and theirs.is_at_edge:
        return False
    return min(_new_words(ours, theirs), _new_words(theirs, ours)) >= PASSAGE


def _adds_inside(
    parts: Sequence[Difference], pairs: Sequence[tuple[Difference, Difference]]
) -> bool:
    """A passage in mid-text with nothing in its place. After a cut, only one side has those."""
    paired = {id(part) for pair in pairs for part in pair}
    return any(
        len(part.words) >= PASSAGE and not part.is_at_edge and id(part) not in paired
        for part in parts
    )


def _new_words(part: Difference, counterpart: Difference) -> int:
    known = set(counterpart.words)
    return sum(word not in known for word in part.words)
