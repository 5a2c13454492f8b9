"""What titles say about two texts that are much alike. A new title alone proves nothing."""

from processing.stories.differences import Text
from processing.stories.figures import is_figure

ALIKE = 0.5  # the share of words that two titles made from one pattern have in common
FEWEST_TELLING_WORDS = 4
SHORTEST_TELLING_WORD = 4  # bytes, which leaves out most words that any text would have


def are_alike(one: Text, other: Text) -> bool:
    ours, theirs = set(one.title), set(other.title)
    return len(ours & theirs) >= ALIKE * max(len(ours), len(theirs))


def name_other_subjects(one: Text, other: Text) -> bool:
    """As "Jobs in Oslo" and "Jobs in Lima" do, when each city is in its own text alone."""
    ours, theirs = _subjects(one, other), _subjects(other, one)
    return bool(ours and theirs) and are_alike(one, other)


def name_other_editions(one: Text, other: Text) -> bool:
    """As "Release 2.1" and "Release 2.2" do, or two dates."""
    ours, theirs = (list(filter(is_figure, text.title)) for text in (one, other))
    if not ours or not theirs or ours == theirs:
        return False
    if [w for w in one.title if w not in ours] != [w for w in other.title if w not in theirs]:
        return False
    is_version_or_date = len(ours) == len(theirs) > 1 and one.publisher == other.publisher
    return is_version_or_date or bool(_subjects(one, other) or _subjects(other, one))


def ignore_the_text(one: Text, other: Text) -> bool:
    """Two posts of one site under which stands the same notice, such as a paywall's."""
    return (
        one.publisher == other.publisher
        and not are_alike(one, other)
        and all(map(_ignores_its_text, (one, other)))
    )


def _subjects(text: Text, other: Text) -> set[bytes]:
    """The words of a title that are in its own text, and nowhere in the other article."""
    return (set(text.title) & text.vocabulary) - other.vocabulary - set(other.title)


def _ignores_its_text(text: Text) -> bool:
    telling = {word for word in text.title if len(word) >= SHORTEST_TELLING_WORD}
    found = telling & text.vocabulary
    return len(text.title) >= FEWEST_TELLING_WORDS and len(found) < len(telling) / 3
