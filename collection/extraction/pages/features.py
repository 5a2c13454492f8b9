"""What an element's tag and names say about the text in it."""

import re
from enum import IntEnum
from functools import lru_cache

from collection.extraction.html import tags
from collection.extraction.html.blocks import Region


class Feature(IntEnum):
    """Where an element's names disagree, the highest wins."""

    NONE = 0
    BODY = 1
    DOUBTFUL = 2  # usually boilerplate, but such names also describe the layout around articles
    BOILERPLATE = 3
    FOREIGN = 4  # comments and consent notices, which may well be longer than the article


BOILERPLATE_FEATURES = frozenset({Feature.DOUBTFUL, Feature.BOILERPLATE, Feature.FOREIGN})


class _Vocabulary:
    """Whole words, and stems that tell wherever they stand in a word."""

    def __init__(self, words: str = "", stems: str = "") -> None:
        self._words = re.compile("|".join(words.split()))
        self._stems = re.compile("|".join(stems.split()))

    def __contains__(self, word: str) -> bool:
        return bool(self._words.fullmatch(word) or self._stems.search(word))


_WORDS = {
    Feature.FOREIGN: _Vocabulary(stems="consent cookie gdpr onetrust"),
    Feature.BOILERPLATE: _Vocabulary(
        words="bio cta gutter linenos login next prev tags? toc",
        stems="""author(?!i) breadcrumb byline caption comment(?!ary) copyright disclaimer
        disclosure disqus donat feedback footer infobox kommentar modal navbar newsletter outbrain
        pagination popmake popular popup postmeta recommend related respond share(?:bar|daddy)
        signup similar taboola textbox trending wptoc yarpp""",
    ),
    Feature.DOUBTFUL: _Vocabulary(
        words="""ads? btn carousel contact credits? date follow gallery likes? menu meta more nav
        (?:no)?print rating search slider tools? utility""",
        stems="""advert affiliate banner dropdown excerpt navigation overlay paywall promo share
        sharing sidebar skip social sponsor subscri teasers timestamp toolbar""",
    ),
}
# Names that tell only as a whole. Each group is named for its feature.
_PHRASES = re.compile(
    r"""(?<![a-z])(?:
      (?P<FOREIGN> ^(?:(?:article|blog|post|user)[-_]+)?comments?
        (?:[-_]*(?:area|body|container|content|list|section|thread|wrap|wrapper))?$ )
    | (?P<BOILERPLATE> most-?(?:read|viewed) | read-?(?:also|next) | screen-reader | sign-up
        | sr-only | table-of-contents | visually-?hidden )
    | (?P<DOUBTFUL> ^hidden$ | ^widget$ | widget[_-](?:area|custom|recent|text(?!-editor))
        | teaser-?(?:box|item|list) )
    | (?P<BODY> (?:article|blog|entry|news|post|story)[-_]*(?:body|content|text) )
    )""",
    re.VERBOSE,
)
_WORD = re.compile(r"[a-z]{2,}")
# Such as "tag-cookies" and "has-sidebar": they do not say what the element is.
_STATE = re.compile(
    r"^(?:category|format|tag|type)-|(?<![a-z])(?:has|is|no|not|with|without)[-_]|\(|embed"
    r"|-(?:active|disabled|enabled|open)"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_NONE = Feature.NONE  # looking up a member is slow, and this one is needed for every element
_TAG_FEATURES = dict.fromkeys(tags.BOILERPLATE, Feature.BOILERPLATE)
_TELLING_ATTRIBUTES = frozenset({"aria-hidden", "hidden", "id", "itemprop", "role", "style"})
_MAX_ID_WORDS = 4  # a longer id is a heading's words, not a name


def feature_of(region: Region) -> Feature:
    feature = _TAG_FEATURES.get(region.tag, _NONE)
    attributes = region.node.attributes
    for attribute in attributes:
        if attribute == "class":
            told = feature_of_names(attributes[attribute])
        elif attribute in _TELLING_ATTRIBUTES:
            told = _told_by(attribute, attributes, region.tag)
        else:
            continue
        if told > feature:
            feature = told
    return feature


def _told_by(attribute: str, attributes: dict[str, str | None], tag: str) -> Feature:
    value = attributes[attribute] or ""
    if attribute in ("hidden", "style"):
        return Feature.BOILERPLATE if _is_hidden(attributes) else _NONE
    if attribute == "aria-hidden":
        return Feature.DOUBTFUL if value == "true" else _NONE
    if attribute == "id" and (tag in tags.HEADINGS or value.count("-") >= _MAX_ID_WORDS):
        return _NONE
    return feature_of_names(value)


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    # React streams late parts of a page as hidden elements with these ids, then reveals them.
    if "hidden" in attributes:
        return not (attributes.get("id") or "").startswith("S:")
    return bool(_HIDING_STYLE.search(attributes.get("style") or ""))


@lru_cache(maxsize=4096)
def feature_of_names(names: str | None) -> Feature:
    return max([_NONE, *map(_feature_of_name, (names or "").split())])


@lru_cache(maxsize=16384)
def _feature_of_name(name: str) -> Feature:
    if ":" in name or "[" in name:  # such as "print:hidden", which holds only at times
        return _NONE
    if not name.islower():
        name = _CAMEL_HUMP.sub("-", name).lower()
    # Names are endless, but the words in them recur, so those are what is judged and remembered.
    feature = _NONE
    for word in _WORD.findall(name):
        if (told := _feature_of_word(word)) > feature:
            feature = told
    if phrase := _PHRASES.search(name):
        feature = max(feature, Feature[str(phrase.lastgroup)])
    return _NONE if feature and _STATE.search(name) else feature


@lru_cache(maxsize=16384)
def _feature_of_word(word: str) -> Feature:
    return next((feature for feature, vocabulary in _WORDS.items() if word in vocabulary), _NONE)
