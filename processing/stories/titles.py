"""What titles say about two texts that are much alike. A new title alone proves nothing."""

from processing.stories.figures import is_figure
from processing.stories.text import Text

ALIKE = 0.5  # the share of words that two titles made from one pattern have in common
OWN_SHARE = 0.3  # with more words that the other article lacks, a title is about something else
SHORTEST_HEADLINE = 4  # words; a shorter title may be a mere label
SHORTEST_TELLING_WORD = 4  # letters, which leaves out most words that any text would have


def tell_apart(one: Text, other: Text) -> bool:
    if one.title == other.title:
        return False
    if _are_alike(one, other):
        return _name_other_subjects(one, other) or _name_other_editions(one, other)
    if one.publisher != other.publisher:
        return False
    # Two posts of one site that share a notice, such as a paywall's or a sponsor's.
    shared = one.vocabulary & other.vocabulary
    return all(_ignores(text.title, shared) for text in (one, other))


def allow_a_reprint(one: Text, other: Text) -> bool:
    """They do unless they belong to a series, or each is about what the other text lacks."""
    return not _differ_in_figures(one, other) and not all(
        len(_own_subjects(text, rival)) > OWN_SHARE * len(text.title)
        for text, rival in ((one, other), (other, one))
    )


def _are_alike(one: Text, other: Text) -> bool:
    ours, theirs = set(one.title), set(other.title)
    return len(ours & theirs) >= ALIKE * max(len(ours), len(theirs)) or _differ_in_figures(
        one, other
    )


def _name_other_subjects(one: Text, other: Text) -> bool:
    """As "Jobs in Oslo" and "Jobs in Lima" do, when each city is in its own text alone."""
    return bool(_own_subjects(one, other) and _own_subjects(other, one))


def _name_other_editions(one: Text, other: Text) -> bool:
    """As "Release 2.1" and "Release 2.2" do, or two dates."""
    if not _differ_in_figures(one, other):
        return False
    is_version_or_date = all(sum(map(is_figure, text.title)) > 1 for text in (one, other))
    if is_version_or_date and one.publisher == other.publisher:
        return True
    return bool(_own_subjects(one, other) or _own_subjects(other, one))


def _differ_in_figures(one: Text, other: Text) -> bool:
    """And in nothing else."""
    if len(one.title) != len(other.title) or one.title == other.title:
        return False
    pairs = zip(one.title, other.title, strict=True)
    return all(ours == theirs or (is_figure(ours) and is_figure(theirs)) for ours, theirs in pairs)


def _own_subjects(text: Text, other: Text) -> set[str]:
    """The words of a title that are in its own text, and nowhere in the other article."""
    return (set(text.title) & text.vocabulary) - other.vocabulary - set(other.title)


def _ignores(title: list[str], vocabulary: set[str]) -> bool:
    telling = {word for word in title if len(word) >= SHORTEST_TELLING_WORD or not word.isascii()}
    return len(title) >= SHORTEST_HEADLINE and len(telling & vocabulary) < len(telling) / 3
