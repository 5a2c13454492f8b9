"""Keeps exponents, indices and footnote markers from running into the text before them."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from collection.extraction.html import tags
from collection.extraction.html.formulas import grouped

MAX_CHARS = 24  # more than this is small print
_CONTEXT_CHARS = 20
_STEPS_ASIDE = 5  # out of inline elements, and past comments and empty ones

_LABEL = re.compile(r"[\[(]?(\d{1,3}(?: ?[,–-] ?\d{1,3})*|[a-z]|[ivx]{1,5}|[*†‡]+)[\])]?")
_NOTE_NAME = re.compile(r"note|^fn|cit[ea]|\bref", re.IGNORECASE)
_INLINE_NOTE = re.compile(r"(?:foot|side|margin)-?note")
_BACK_LINK = re.compile(r"[↩↑⤴^]\W*\d?")
_SUFFIX = re.compile(r"st|nd|rd|th|[eo]|[eè]re?s?|res?|[eè]?mes?|lle|TM|SM|[^\w+−–-]+|\[.*")
# A number raised after a word, a clause, a price or a percentage is no exponent.
_TAKES_NO_EXPONENT = re.compile(
    r"(?:[^\W\d]{4}|[.,;:!?”»\"'’%€]|[$£€¥] ?(?!10$)[\d.,]+[a-z]{0,2})$"
)
_UNIT = re.compile(r"(?:met(?:re|er)|mile|feet|inch|inche|second)s?$")
_FRACTION_BARS = ("/", "⁄")


class Marker(NamedTuple):
    """A reference to a footnote, which the text now shows as [label]."""

    label: str
    target: str  # the note's id, if the marker links to it


def rewrite_shifted(node: LexborNode, markers: list[Marker]) -> None:
    """A <sup> or <sub>, unless it holds a marker that is already set apart."""
    text = " ".join(node.text().split())
    if text and len(text) <= MAX_CHARS and not (text[0] == "[" and node.css_first("a")):
        _set_text(node, _raised(node, text, markers) if node.tag == "sup" else _lowered(node, text))


def rewrite_inline_note(span: LexborNode) -> None:
    """A marker or a side note that only its style sets apart from the word before it."""
    if _INLINE_NOTE.search(span.attrs.get("class") or ""):
        text = span.text().strip()
        if text and text[0] != "[" and not span.css_first("p") and _text_beside(span, "prev"):
            _set_text(span, f"[{text}]" if _LABEL.fullmatch(text) else f" [{text}]")


def rewrite_link(link: LexborNode, markers: list[Marker]) -> None:
    text = link.text().strip()
    if len(text) > MAX_CHARS:
        return
    if _BACK_LINK.fullmatch(text):
        _set_text(link, "")
    elif label := _LABEL.fullmatch(text):
        target = (link.attrs.get("href") or "").partition("#")[2]
        before = _text_beside(link, "prev")
        is_raised = link.css_first("sup") or (link.parent and link.parent.tag == "sup")
        is_attached = before[-1:].isdigit() or (before[-1:].strip() and target[-1:].isdigit())
        is_marker = is_raised or is_attached or _NOTE_NAME.search(target)
        if is_marker and target and "comment" not in target:
            _set_text(link, _marker(label[1], before, target, markers))


def _raised(node: LexborNode, text: str, markers: list[Marker]) -> str:
    before, after = _text_beside(node, "prev"), _text_beside(node, "next")
    if after.strip() in _FRACTION_BARS and text.isdecimal():
        return " " * before[-1:].isdigit() + text
    if label := _LABEL.fullmatch(text):
        is_named = _NOTE_NAME.search(node.attrs.get("class") or "") or node.css_first("a")
        if is_named or text[0] == "[" or _counts_notes(text, before, after):
            return _marker(label[1], before, "", markers)
    if _SUFFIX.fullmatch(text):
        return node.text()
    return f"^({text})" if after[:1].isdigit() else f"^{grouped(text)}"


def _counts_notes(number: str, before: str, after: str) -> bool:
    if not number[0].isdigit() or not before.strip():
        return number[0].isdigit()
    if _UNIT.search(before) or (before[-1].isspace() and after[:1].isupper()):  # or an isotope
        return False
    return number == "1" or bool(_TAKES_NO_EXPONENT.search(before.rstrip()))


def _lowered(node: LexborNode, text: str) -> str:
    """Chemistry is written flat, as in CO2 and H2O."""
    before, after = _text_beside(node, "prev")[-1:], _text_beside(node, "next")[:1]
    is_flat = text.isdecimal() and not before.isdigit() and not after.isdigit()
    if is_flat or not before.strip():
        return node.text()
    return f"_({text})" if after.isalnum() else f"_{grouped(text)}"


def _marker(label: str, before: str, target: str, markers: list[Marker]) -> str:
    if not before.strip():  # the number in front of the note itself
        return f"[{label}] "
    markers.append(Marker(label, target))
    return f"[{label}]"


def _set_text(node: LexborNode, text: str) -> None:
    """Keeps the element, which may carry a note's id, but no longer as a link."""
    for child in list(node.iter(include_text=True)):
        child.decompose()
    node.insert_child(text)
    if "href" in node.attrs:
        del node.attrs["href"]


def _text_beside(node: LexborNode, side: str) -> str:
    """The few characters next to the node, on the same line."""
    for _ in range(_STEPS_ASIDE):
        neighbour = getattr(node, side)
        step: LexborNode | None = neighbour or node.parent
        if step is None or step.tag in tags.BLOCKS or step.tag == "br":
            break
        if text := (step.text() if neighbour else ""):
            return text[-_CONTEXT_CHARS:] if side == "prev" else text[:_CONTEXT_CHARS]
        node = step
    return ""
