"""What an element's tag and names say about the text in it."""

import re
from enum import IntEnum
from functools import lru_cache

from selectolax.lexbor import LexborNode

from collection.extraction.pages import tags
from collection.extraction.pages.blocks import Region, Skips


class Hint(IntEnum):
    """Where an element's names disagree, the highest wins."""

    NONE = 0
    BODY = 1
    DOUBTFUL = 2  # usually boilerplate, but such names also describe the layout around articles
    BOILERPLATE = 3
    FOREIGN = 4  # comments and consent notices, which may well be longer than the article


def _names(words: str, stems: str) -> re.Pattern[str]:
    """Matches any of the words on its own, or any of the stems as part of a longer word."""
    return re.compile(
        rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])|{'|'.join(stems.split())}"
    )


_BOILERPLATE = _names(
    words="bio cta gutter linenos login next prev tags? toc",
    stems="""author(?!i) breadcrumb byline caption comment(?!ary) copyright
    disclaimer disclosure disqus donat feedback footer infobox kommentar modal
    most-?(?:read|viewed) navbar newsletter outbrain pagination popmake popular popup postmeta
    read-?(?:also|next) recommend related respond screen-reader share(?:bar|daddy) sign-?up similar
    sr-only table-of-contents taboola textbox trending visually-?hidden wptoc yarpp""",
)
_DOUBTFUL = _names(
    words="""ads? btn carousel contact credits? date follow gallery likes? menu meta more nav
    (?:no)?print rating search slider tools? utility""",
    stems="""advert affiliate banner dropdown excerpt ^hidden$ navigation overlay paywall promo
    share sharing sidebar skip social sponsor subscri teaser(?:s|-?list|-?box|-?item) timestamp
    toolbar ^widget$ widget[_-](?:area|custom|recent|text)""",
)
_FOREIGN = re.compile(
    r"(?:(?:article|blog|post|user)[-_]+)?comments?"
    r"(?:[-_]*(?:area|body|container|content|list|section|thread|wrap|wrapper))?"
    r"|.*(?:cookie|consent|gdpr|onetrust).*"
)
_BODY = re.compile(r"(?:article|blog|entry|news|post|story)[-_]*(?:body|content|text)")
# Such as "tag-cookies", "has-sidebar" and "print:hidden": they do not say what the element is.
_STATE = re.compile(
    r"^(?:category|format|tag|type)-|(?<![a-z])(?:has|is|no|not|with|without)[-_]|[\[(:]|embed"
    r"|-(?:active|disabled|enabled|open)"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_MENU = re.compile(r"menu|nav|dropdown|footer|categor|archive|social|share", re.IGNORECASE)
_UNSEEN = re.compile(r"sr-only|screen-?reader|visually-?hidden|mw-editsection|headerlink")
_MAX_ID_WORDS = 4  # a longer id is a heading's words, not a name


def hint_of(region: Region) -> Hint:
    hint = Hint.BOILERPLATE if region.tag in tags.BOILERPLATE else Hint.NONE
    attributes = region.node.attributes
    for attribute, value in attributes.items():
        if attribute in ("class", "role", "itemprop"):
            hint = max(hint, _hint_of_names(value or ""))
        elif attribute == "id":
            if value and region.tag not in tags.HEADINGS and value.count("-") < _MAX_ID_WORDS:
                hint = max(hint, _hint_of_name(value))
        elif attribute == "aria-hidden" and value == "true":
            hint = max(hint, Hint.DOUBTFUL)
        elif attribute in ("hidden", "style") and _is_hidden(attributes):
            hint = max(hint, Hint.BOILERPLATE)
    return hint


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    # React streams late parts of a page as hidden elements with these ids, then reveals them.
    if "hidden" in attributes:
        return not (attributes.get("id") or "").startswith("S:")
    return bool(_HIDING_STYLE.search(attributes.get("style") or ""))


@lru_cache(maxsize=4096)
def _hint_of_names(names: str) -> Hint:
    return max(map(_hint_of_name, names.split()), default=Hint.NONE)


@lru_cache(maxsize=16384)
def _hint_of_name(name: str) -> Hint:
    if not name.islower():
        name = _CAMEL_HUMP.sub("-", name).lower()
    if _STATE.search(name):
        return Hint.NONE
    if _FOREIGN.fullmatch(name):
        return Hint.FOREIGN
    if _BOILERPLATE.search(name):
        return Hint.BOILERPLATE
    if _DOUBTFUL.search(name):
        return Hint.DOUBTFUL
    return Hint.BODY if _BODY.search(name) else Hint.NONE


def _holds_no_article(node: LexborNode) -> bool:
    """An unclosed <nav> can swallow the rest of the page."""
    return node.css_first("h1, main, article") is None


def _is_menu(node: LexborNode) -> bool:
    return bool(_MENU.search(node.attrs.get("class") or "")) and _holds_no_article(node)


def _is_unseen(node: LexborNode) -> bool:
    return bool(_UNSEEN.search(node.attrs.get("class") or ""))


# Menus are half of a page's elements, so not walking them saves much of the time.
SKIPS: Skips = {"nav": _holds_no_article, "ul": _is_menu, "span": _is_unseen}
