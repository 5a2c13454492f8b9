"""Finds the feed in a response, and mends the small errors that make XML unreadable."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass
from html.entities import html5
from xml.parsers import expat

from feedparser.encodings import convert_to_utf8

from collection.extraction.documents import Document, UnreadableError

# Above this, UTF-8 is not converted to itself: that takes up to twelve times the feed's size.
_LARGE_FEED = 5_000_000
_NON_ASCII = bytes(range(128, 256))
_ROOT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?P<page>!doctype\s++html|html)\b"
    rb"|<(?P<feed>(?:\w++:)?(?:rss|feed|rdf|channel))(?=[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_CONTROL_CHARACTERS = bytes(set(range(32)) - set(b"\t\n\r"))
_MISTAKE = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    rb"|(?P<numeric>(?:&#(?:\d{1,12}|[xX][0-9a-fA-F]{1,12});){1,64})"
    rb"|&(?!(?:amp|lt|gt|quot|apos);)(?P<named>\w{1,32};)?|<(?![a-zA-Z_/?])|\]\]>",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class FeedXml:
    """The root element in UTF-8. With no doctype before it, it can define no entities."""

    markup: bytes
    is_well_formed: bool  # after any repairs, and as far as it goes
    is_cut_off: bool
    warning: str


def find_feed_xml(document: Document) -> FeedXml:
    body = _as_utf8(document)
    root = next((match for match in _ROOT.finditer(body) if match.lastgroup), None)
    if not root:
        raise UnreadableError("The response is not an RSS, Atom or JSON feed.")
    if root["page"]:
        raise UnreadableError("The response is a web page, not a feed.")
    markup = body[root.start() :]
    if not (error := _first_error(markup, is_whole=True)):
        return FeedXml(markup, is_well_formed=True, is_cut_off=False, warning="")

    closings = list(re.finditer(rb"</%s\s*>" % root["feed"], markup, re.IGNORECASE))
    if closings:
        markup = markup[: closings[-1].end()]
        warning = f"The feed has an XML error ({error}), so it was read leniently."
    else:
        warning = "The feed is cut off before its end, so entries may be missing."
    markup = _MISTAKE.sub(_mend, markup.translate(None, _CONTROL_CHARACTERS))
    return FeedXml(markup, not _first_error(markup, is_whole=False), not closings, warning)


def _as_utf8(document: Document) -> bytes:
    # White space hides the declaration from feedparser, and a character that is cut in half
    # makes it doubt the charset of the whole.
    body = document.body.lstrip().rstrip(_NON_ASCII)
    if len(body) > _LARGE_FEED:
        with suppress(UnicodeDecodeError):
            body.decode()
            return body
    headers = {"content-type": "application/xml;" + document.content_type.partition(";")[2]}
    try:
        converted: bytes = convert_to_utf8(headers, body, {})
    except ValueError as error:
        raise UnreadableError("The response declares a charset that cannot be read.") from error
    return converted


def _first_error(markup: bytes, *, is_whole: bool) -> str:
    try:
        expat.ParserCreate().Parse(markup, is_whole)
    except expat.ExpatError as error:
        return expat.ErrorString(error.code)
    return ""


def _mend(mistake: re.Match[bytes]) -> bytes:
    """Writes what was meant, properly escaped. CDATA sections and comments pass as they are."""
    if mistake[0].startswith((b"<![CDATA[", b"<!--")):
        return mistake[0]
    text = mistake[0].decode()
    if mistake["numeric"]:
        text = _characters(text)
    elif mistake["named"]:
        text = html5.get(text[1:], text)
    return html.escape(text).encode()


def _characters(references: str) -> str:
    """What a run of numeric references stands for. Some write an emoji as two UTF-16 halves."""
    numbers = references.lower()[2:-1].split(";&#")
    codes = (int(number[1:], 16) if number[0] == "x" else int(number) for number in numbers)
    text = "".join(chr(code) for code in codes if _is_allowed(code))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _is_allowed(code: int) -> bool:
    return code in (9, 10, 13) or (32 <= code <= 0x10FFFF and code not in (0xFFFE, 0xFFFF))
