"""The selectors that an editor may give a source, and why one cannot be used."""

import re

lazy import soupsieve

LISTING_KEYS = ("links", "next_page")
PAGE_KEYS = ("title", "content", "published", "author", "remove")
SELECTOR_KEYS = LISTING_KEYS + PAGE_KEYS
MAX_LENGTH = 2_000
MAX_BRACKETS = 50  # matching recurses into each

_QUOTED = re.compile(r""""[^"]*"|'[^']*'|\\.""")
_ADVICE = (
    (
        re.compile(r"^https?://"),
        "This is an address. Write a CSS selector, such as h2 a.",
    ),
    (
        re.compile(r"^[(.]*/|\[@|/[@a-z*]|^xpath[:=]", re.IGNORECASE),
        'This looks like XPath. Write CSS: h2.title a, not //h2[@class="title"]/a.',
    ),
    (
        re.compile(r"^<"),
        'This looks like HTML. Write CSS: h2.title, not <h2 class="title">.',
    ),
    (
        re.compile(r"::?(?:attr\(|text\b)|@\w+$", re.IGNORECASE),
        "Leave out ::attr(), ::text or @href. Select the element, and its link or text is read.",
    ),
    (
        re.compile(r"::|:(?:before|after|first-line|first-letter)\b", re.IGNORECASE),
        "A pseudo-element such as ::before is not in the page's HTML. Select the element itself.",
    ),
)


def selector_error(selector: str) -> str:
    """The reason that the selector is unusable, or "" if it is sound CSS."""
    selector = selector.strip()
    if not selector:
        return "The selector is empty."
    if len(selector) > MAX_LENGTH or selector.count("(") > MAX_BRACKETS:
        return f"A selector may have at most {MAX_LENGTH:,} characters and {MAX_BRACKETS} brackets."
    try:
        soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError) as error:
        bare = _QUOTED.sub("", selector)
        advice = (text for mistake, text in _ADVICE if mistake.search(bare))
        return next(advice, f"This is not a CSS selector: {str(error).splitlines()[0]}.")
    return ""
