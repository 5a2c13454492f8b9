"""Takes an article's text from JSON-LD, where that has more of it than the page shows."""

from html import unescape

from selectolax.lexbor import LexborHTMLParser

from collection.extraction.html.blocks import segment
from collection.extraction.html.fragments import html_to_text
from collection.extraction.pages.declarations import Declarations
from collection.extraction.pages.words import squeezed

MIN_GAIN_CHARS = 80
SURE_GAIN = 2  # times the page's text; a smaller gain may be only captions and other boilerplate
MAX_UNRELATED_CHARS = 300  # of a text that the copy may replace without holding it
PASSAGE_CHARS = 40
PASSAGES_COMPARED = 100


def fuller_text(declared: Declarations, tree: LexborHTMLParser, text: str) -> str:
    """JSON-LD's copy, or "" if it adds nothing. It is worse laid out, so `text` comes first."""
    body = next(iter(declared.linked_data("articleBody")), "")
    least = len(text) + MIN_GAIN_CHARS if text else 1
    if not isinstance(body, str) or len(body) < least or len(copy := _as_text(body)) < least:
        return ""
    is_much_longer = len(copy) >= SURE_GAIN * len(text)
    if is_much_longer and len(text) < MAX_UNRELATED_CHARS:
        return copy
    whole, shown = squeezed(copy), squeezed(text)
    held = [passage in whole for passage in _passages(shown)]
    if 2 * sum(held) < len(held):
        return ""
    return copy if is_much_longer or _is_unshown(whole[len(shown) :], tree) else ""


def _as_text(body: str) -> str:
    markup = unescape(body) if "&lt;/" in body else body
    return html_to_text(
        markup if "</" in markup else markup.replace("\n", "\n\n").replace("<", "&lt;")
    )


def _is_unshown(ending: str, tree: LexborHTMLParser) -> bool:
    blocks = segment(tree.body).blocks if tree.body else []
    on_page = squeezed(" ".join(block.text for block in blocks))
    missing = [passage not in on_page for passage in _passages(ending)]
    return 2 * sum(missing) > len(missing)


def _passages(text: str) -> list[str]:
    starts = range(0, len(text), PASSAGE_CHARS)[:PASSAGES_COMPARED]
    return [text[start : start + PASSAGE_CHARS] for start in starts]
