"""Fits an article's text into a number of tokens, without knowing the model's tokeniser."""

import re

# English has about four bytes to a token, and Chinese about three.
BYTES_PER_TOKEN = 3
# With less room than this for each, a section would be little more than its heading.
SMALLEST_SHARE = 40
LONGEST_HEADING = 25
SECTION_OVERHEAD = 10  # the JSON around a heading and its text
CUT_MARK = " […]"

_BACK_MATTER = re.compile(r"[\W\d]*(references|bibliography|acknowledge?ments?)\W*", re.IGNORECASE)


def estimate_tokens(text: str) -> int:
    return -(-len(text.encode()) // BYTES_PER_TOKEN)


def shorten(text: str, tokens: int) -> str:
    if estimate_tokens(text) <= tokens:
        return text
    room = max(0, tokens - estimate_tokens(CUT_MARK)) * BYTES_PER_TOKEN
    return text.encode()[:room].decode(errors="ignore") + CUT_MARK


def fit_sections(sections: list[tuple[str, str]], tokens: int) -> list[tuple[str, str]]:
    """Short sections stay whole, and the long ones share the rest equally, each from its start."""
    kept = [
        (shorten(heading, LONGEST_HEADING), text)
        for heading, text in sections
        if not _BACK_MATTER.fullmatch(heading)
    ][: max(1, tokens // SMALLEST_SHARE)]
    room = tokens - sum(estimate_tokens(heading) + SECTION_OVERHEAD for heading, _ in kept)
    share = _largest_share([estimate_tokens(text) for _, text in kept], room)
    return [(heading, shorten(text, share)) for heading, text in kept]


def _largest_share(sizes: list[int], room: int) -> int:
    for done, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - done)):
            return share
        room -= size
    return max(sizes, default=0)
