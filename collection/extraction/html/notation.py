"""Rewrites a tree so that formulas, exponents and footnote markers keep their meaning as text."""

from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from collection.extraction.html import formulas, superscripts
from collection.extraction.html.superscripts import Marker

# One search finds them all, since each pass over a tree is slow.
_NOTATION = 'sup, sub, math, img[alt]:not([alt=""]), script[type^="math/tex"]'
_WITH_MARKERS = f'{_NOTATION}, a[href*="#"], span[class*=note]'


def spell_out(tree: LexborHTMLParser, *, keep_links: bool = False) -> list[Marker]:
    """Returns the footnote markers in the tree, which are no longer links unless kept so."""
    found: defaultdict[str | None, list[LexborNode]] = defaultdict(list)
    for node in tree.css(_NOTATION if keep_links else _WITH_MARKERS):
        found[node.tag].append(node)
    markers: list[Marker] = []
    for link in found["a"]:
        superscripts.rewrite_link(link, markers)
    for node in reversed(found["sub"] + found["sup"]):  # the inner ones first
        superscripts.rewrite_shifted(node, markers)
    for span in found["span"]:
        superscripts.rewrite_inline_note(span)
    for math in found["math"]:
        formulas.rewrite_mathml(math)
    for image in found["img"]:
        formulas.rewrite_image(image)
    for script in found["script"]:
        formulas.rewrite_script(script)
    return markers
