"""Replaces each formula, however it is drawn, with one line of text that keeps its value."""

import re

from selectolax.lexbor import LexborNode

MAX_DEPTH = 40
_WRAPPER_LEVELS = 4
_SOURCE_CHARS = 80

# Libraries wrap a formula's MathML together with a second copy, which is drawn or is a picture.
_WRAPPER = re.compile(r"katex|mwe-math-element|mathjax|mjx-container", re.IGNORECASE)
_PICTURE_CLASS = re.compile(r"\b(?:(?:la|ka)?tex|math|equation|formula)\b")
_PICTURE_SOURCE = re.compile(r"latex\.|(?:mime|math)tex|/render/math|/math/render|cht=tx")
_TEX = re.compile(r"\$\S.*\$\Z|\\[(\[]|.*\\[a-z]{2,}[{_^]")
_DELIMITED = re.compile(r"(?:\$+|\\[(\[]|\{\\(?:display|text)style )(.*?)(?:\$+|\\[)\]]|\})")
_ONE_TERM = re.compile(r"[-−+]?(?:[\d.]+|\w)|[^\W\d]+|\([^()]*\)")
_INVISIBLE_OPERATORS = str.maketrans(dict.fromkeys("\u2061\u2062\u2063\u2064", " "))
_LAYOUTS = {
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
    "mover": "{}^{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mfenced": ", "}


def rewrite_script(script: LexborNode) -> None:
    while (drawn := script.prev) and _is_wrapper(drawn):
        drawn.decompose()
    script.replace_with(_tex(script.text()))


def rewrite_mathml(math: LexborNode) -> None:
    wrapper = _outermost_wrapper(math)
    is_drawn_script = wrapper.next and wrapper.next.tag == "script" and _is_wrapper(wrapper)
    if not is_drawn_script:
        wrapper.replace_with(_math_text(math))


def rewrite_image(image: LexborNode) -> None:
    attributes = image.attrs
    if (alt := attributes.get("alt")) and (
        _TEX.match(alt)
        or _PICTURE_CLASS.search(attributes.get("class") or "")
        or _PICTURE_SOURCE.search(attributes.get("src") or "", endpos=_SOURCE_CHARS)
    ):
        image.replace_with(_tex(alt))


def grouped(term: str) -> str:
    """In brackets, unless it is a single number or name."""
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def _tex(source: str) -> str:
    source = " ".join(source.split()).removeprefix("% <![CDATA[").removesuffix("%]]>").strip()
    bare = _DELIMITED.fullmatch(source)
    return f"${bare[1].strip() if bare else source}$" if source else ""


def _is_wrapper(node: LexborNode) -> bool:
    if node.tag not in ("span", "div", "mjx-container"):
        return False
    return bool(_WRAPPER.match(node.attrs.get("class") or node.tag))


def _outermost_wrapper(math: LexborNode) -> LexborNode:
    """Only one that holds no other formula or paragraph: pages name whole articles so too."""
    outermost = node = math
    for _ in range(_WRAPPER_LEVELS):
        if (parent := node.parent) is None or parent.text(deep=False).strip():
            break
        if _is_wrapper(node := parent) and len(node.css("math, p")) == 1:
            outermost = node
    return outermost


def _math_text(math: LexborNode) -> str:
    annotation = math.css_first('annotation[encoding*="tex" i]')
    if tex := _tex(annotation.text() if annotation else math.attrs.get("alttext") or ""):
        return tex
    before = (math.prev.text_content or "") if math.prev else ""
    return " " * before[-1:].isdigit() + " ".join(_linear(math, MAX_DEPTH).split())


def _linear(node: LexborNode, depth: int) -> str:
    """MathML on one line, as in (a+b)/2 or 10^6."""
    tag = node.tag or ""
    children = [child for child in node.iter() if not (child.tag or "").startswith(("ann", "-"))]
    if not children or not depth:
        return node.text().strip().translate(_INVISIBLE_OPERATORS) or " "
    terms = [_linear(child, depth - 1) for child in children]
    layout = _LAYOUTS.get(tag, "")
    if layout.count("{}") == len(terms):
        return layout.format(*(grouped(term.strip()) for term in terms))
    if tag in _SEPARATORS:
        joined = _SEPARATORS[tag].join(terms)
        return joined if tag == "mtr" else f"({joined})"
    # Spaces keep 2 and 1/2, or x^2 and 3, from running together.
    spaced = (f" {t} " if c.tag in _LAYOUTS else t for c, t in zip(children, terms, strict=True))
    return f"√{grouped(''.join(spaced).strip())}" if tag == "msqrt" else "".join(spaced)
