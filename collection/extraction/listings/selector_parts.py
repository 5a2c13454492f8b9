"""The simple selectors by which an element can be named, and still be found next month."""

import re
from collections.abc import Mapping
from functools import lru_cache

from bs4 import Tag

from collection.extraction.html.tags import HEADINGS
from collection.extraction.listings.markup import attribute, name_words, vocabulary

# What a part costs a selector: the less it says about posts, the likelier it is to mislead later.
TELLING, PLAIN, VAGUE, COSMETIC = 1.0, 1.6, 2.4, 3.5

POST_WORDS = vocabulary(
    "article articles blog card entries entry headline hentry news post posts press release "
    "releases stories story teaser title"
)
_TAG_COSTS = {
    **dict.fromkeys(HEADINGS | {"article", "main"}, PLAIN),
    **dict.fromkeys(vocabulary("dd dl dt header li ol section table tbody td tr ul"), VAGUE),
}
_NAMING = vocabulary("class data-hook data-testid id itemprop rel role")
_ATTRIBUTE_COST = 0.4  # a class is easier to read
_TAG_NAME = re.compile(r"[a-z][a-z0-9-]*")
_IDENTIFIER = re.compile(r"[A-Za-z][\w-]{2,49}", re.ASCII)
_PER_POST = re.compile(
    r"(?:tag|category|author|format|status|has|is|no|with|js|ng|wp-container)-(?!title|list|post)"
    r"|(?:.*[-_])?(?:odd|even|first|last|active|current|sticky|new|loaded|visible|nofollow"
    r"|noopener|noreferrer)$"
)
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|svelte|astro|framer|emotion|jss)-|\d\d|\d[A-Za-z]|[A-Z]\d"
    r"|[a-z][A-Z][a-z]?(?:[A-Z]|$)|[A-Z]{2}[a-z]{1,2}(?:[A-Z]|$)|^[^aeiouy]{5,}$"
)
_NUMBERED_STYLE = re.compile(r"[a-z_-]{0,20}(?:block|col|grid|large|module|span)[a-z_-]{0,9}\d\d")
# CSS modules wrap the author's name in a hash: Card_title__3xK9a, List-module__KxYrHG__item.
_MODULE_NAMES = (
    re.compile(r"([A-Za-z]+)-module[\w-]*?__[\w-]{5,8}__([A-Za-z]+)"),
    re.compile(r"([A-Za-z]+_[A-Za-z]+)__[\w-]{5}"),
    re.compile(r"([A-Za-z]+-module--[A-Za-z-]+?)--[\w-]{5}"),
    re.compile(r"([A-Za-z]+__[A-Za-z]+)-sc-[\w-]+"),
    re.compile(r"_?([A-Za-z]{4,}_)(?=[a-z]*[A-Z\d])(?![A-Z][a-z]{3})[A-Za-z\d]{4,6}(?:_\d+)?"),
)
_COSMETIC = re.compile(
    r"(?:[mp][trblxyse]?|[whdf]|col|row|text|font|bg|border|flex|grid|gap|space|items|justify|align"
    r"|rounded|shadow|leading|tracking|max|min|overflow|hover|transition|duration|line|pull|float"
    r"|block|inline|relative|absolute|hidden|group|clearfix|clear|container|underline|span|uk|lh"
    r"|small|medium|large|left|right|center|bold|black|white|gr[ae]y|columns?|inset)(?:-|\d|$)|.*\d$"
)


def selector_parts(element: Tag) -> Mapping[str, float]:
    """Each stable way to select the element, with its cost."""
    named = tuple((key, attribute(element, key)) for key in element.attrs if key in _NAMING)
    return _selector_parts(element.name, named)


@lru_cache(maxsize=4096)
def _selector_parts(tag: str, attributes: tuple[tuple[str, str], ...]) -> Mapping[str, float]:
    found = {tag: _TAG_COSTS.get(tag, COSMETIC)} if _TAG_NAME.fullmatch(tag) else {}
    prefix = tag if tag in HEADINGS or tag == "a" else ""
    for key, value in sorted(attributes):
        if key == "class":
            for name in _without_style_hashes(value.split()):
                found.update((prefix + part, cost) for part, cost in _class_parts(name).items())
        elif _is_stable(value):
            part = f"#{value}" if key == "id" else f'[{key}="{value}"]'
            found[prefix + part] = _cost(value) + _ATTRIBUTE_COST
    return found


def _without_style_hashes(names: list[str]) -> list[str]:
    """styled-components follows its sc- class with a hash that can pass for camelCase."""
    is_styled = any(name.startswith("sc-") or "-sc-" in name for name in names)
    return [name for name in names if not (is_styled and name.isalpha() and not name.islower())]


def _class_parts(name: str) -> dict[str, float]:
    for pattern in _MODULE_NAMES:
        if match := pattern.fullmatch(name):
            tests = [f'[class*="{word}"]' for word in match.groups()]
            return {tests[0]: VAGUE, "".join(tests): _cost(name) + _ATTRIBUTE_COST}
    if _NUMBERED_STYLE.fullmatch(name):
        return {f".{name}": COSMETIC + PLAIN}
    return {f".{name}": _cost(name)} if _is_stable(name) else {}


def _is_stable(name: str) -> bool:
    """Whether a person chose the name, and for more than one post or moment."""
    return bool(_IDENTIFIER.fullmatch(name)) and not (
        _PER_POST.match(name) or _GENERATED.search(name)
    )


def _cost(name: str) -> float:
    if _COSMETIC.match(name):
        return COSMETIC
    return PLAIN if POST_WORDS.isdisjoint(name_words(name)) else TELLING
