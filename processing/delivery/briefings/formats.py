"""A briefing as HTML for email, as Markdown and as plain text."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
lazy import css_inline

from processing.delivery.briefings.document import BriefingItem, Document

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<= )#(?=#*$)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITY = re.compile(r"&(?=#?\w+;)")


def as_html(document: Document) -> str:
    """With the page's styles written into its elements, which is all that mail programs keep."""
    styles = Path(str(finders.find("processing/briefing-sheet.css"))).read_text(encoding="utf-8")
    html = render_to_string("briefing/email.html", {"document": document})
    return css_inline.inline(html, extra_css=styles) + "\n"


def as_markdown(document: Document) -> str:
    def heading(item: BriefingItem) -> str:
        url = item.url.replace("(", "%28").replace(")", "%29")
        return f"[{_escaped(item.title)}]({url})" if url else _escaped(item.title)

    return _joined(_blocks(document, _escaped, heading))


def as_text(document: Document) -> str:
    return _joined(_blocks(document, str, lambda item: f"{item.title}\n{item.url}".strip()))


FORMATS = {"markdown": as_markdown, "html": as_html}


def _blocks(
    document: Document, text: Callable[[str], str], heading: Callable[[BriefingItem], str]
) -> Iterator[str]:
    yield f"# {text(document.title)}"
    yield text(document.dateline)
    yield from (f"> {note}" for note in document.draft_notes or ())
    yield text(document.introduction)
    for topic, items in document.headed_sections:
        yield topic and f"## {text(topic)}"
        for item in items:
            yield f"{'###' if topic else '##'} {heading(item)}"
            yield text(item.byline)
            yield text(item.summary) or (item.excerpt and f"> {text(item.excerpt)}")
            yield "\n".join(f"- {text(point)}" for point in item.key_points)
    if not document.sections:
        yield "Nothing new has been marked relevant."


def _joined(blocks: Iterator[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    """Angle brackets become entities, as not every Markdown lets a backslash escape them."""
    lines = (_MARKUP.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
    text = _ENTITY.sub("&amp;", "\n".join(_LIST_NUMBER.sub(r"\1\\\2", line) for line in lines))
    return text.replace("<", "&lt;").replace(">", "&gt;")
