"""The singular and plural of an English word. A form that is no word finds nothing."""

import re

SHORTEST_SINGULAR = 2

# Each pair of endings is tried in both directions, after a stem that ends as the pattern says.
_ENDINGS = [
    (r"(?<!s)(?<![^aeiou]y)", "", "s"),
    (r"(?:ss|[aiu]s|[xz]|[cs]h|..o)", "", "es"),
    (r"[^aeiou]", "y", "ies"),
    (r"(?:ly|the|ba|cri|[eo]|pha|nop)s", "is", "es"),
    (r"(?:al|el|ol|thie|loa)", "f", "ves"),
    (r"(?:kni|wi)", "fe", "ves"),
    (r"(?:matr|append)", "ix", "ices"),
    (r"(?:ind|vert|cort|cod)", "ex", "ices"),
    (r"(?:criteri|phenomen|automat)", "on", "a"),
    (r"(?:bacteri|curricul|spectr|maxim|minim|optim|millenni)", "um", "a"),
    (r"(?:stimul|nucle|radi|fung|alumn)", "us", "i"),
    (r"(?:^|wo|chair|spokes|business)m", "an", "en"),
    (r"corp", "us", "ora"),
    (r"child", "", "ren"),
    (r"^m", "ouse", "ice"),
    (r"^t", "ooth", "eeth"),
    (r"^f", "oot", "eet"),
]
_RULES = [(re.compile(f"{stem}$"), one, many) for stem, one, many in _ENDINGS]
# These look like the plural of another word, and are not.
_NO_PLURALS = frozenset(
    "news its his hers has was does this thus yes gas bus ours ios aws dns https".split()  # noqa: SIM905
)


def other_numbers(word: str) -> list[str]:
    """The word's plurals if it may be a singular, and its singulars if it may be a plural."""
    if not (word.isascii() and word.isalpha()) or len(word) < SHORTEST_SINGULAR:
        return []
    forms = []
    for stem_ending, one, many in _RULES:
        for ending in (one, many):
            stem = word.removesuffix(ending)
            if word.endswith(ending) and stem_ending.search(stem):
                singular, plural = stem + one, stem + many
                if len(singular) >= SHORTEST_SINGULAR and plural not in _NO_PLURALS:
                    forms += [singular, plural]
    return [form for form in dict.fromkeys(forms) if form != word]
