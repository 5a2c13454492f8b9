"""Finds the feed in a response, and mends the small errors that make XML unreadable."""

import codecs
import html
import re
from contextlib import suppress
from dataclasses import dataclass
from xml.parsers import expat

from feedparser.encodings import convert_to_utf8

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.feeds.references import REFERENCES, unescape

# Above this, UTF-8 is not converted to itself: that takes up to twelve times the feed's size.
_LARGE_FEED = 5_000_000
_NON_ASCII = bytes(range(128, 256))
_LAST_RESORTS = ("windows-1252", "iso-8859-2")
_GUESSED_CHARSET = "The feed's charset is missing or wrong, so some characters may be garbled."
_UTF_16 = {codecs.BOM_UTF16_LE: "charset=utf-16le", codecs.BOM_UTF16_BE: "charset=utf-16be"}
_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*+(<\?xml[^>]{0,200}>)")
_ROOT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?P<page>!doctype\s++html|html)\b"
    rb"|<(?P<feed>(?:\w++:)?(?:rss|feed|rdf|channel))(?=[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_CONTROL_CHARACTERS = bytes(set(range(32)) - set(b"\t\n\r"))
_VERBATIM = {b"<![CDATA[": b"]]>", b"<!--": b"-->"}
_MISTAKE = re.compile(
    rb"(?P<sound><!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z))"
    rb"|(?!&(?:amp|lt|gt|quot|apos);)(?:%s|&)|<(?![a-zA-Z_/?])|\]\]>" % REFERENCES.encode(),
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
    body, charset_warning = _as_utf8(document)
    root = next((match for match in _ROOT.finditer(body) if match.lastgroup), None)
    if not root:
        raise UnreadableError("The response is not an RSS, Atom or JSON feed.")
    if root["page"]:
        raise UnreadableError("The response is a web page, not a feed.")
    markup = body[root.start() :]
    if not (error := _first_error(markup, is_whole=True)):
        return FeedXml(markup, is_well_formed=True, is_cut_off=False, warning=charset_warning)

    markup = markup.translate(None, _CONTROL_CHARACTERS)
    ends = [end.end() for end in re.finditer(rb"(?i)</%s\s*>" % root["feed"], markup)]
    if ends:
        markup = _without_unclosed_sections(markup[: ends[-1]])
        warning = f"The feed has an XML error ({error}), so it was read leniently."
    else:
        warning = "The feed is cut off before its end, so entries may be missing."
    markup = _MISTAKE.sub(_mend, markup)
    return FeedXml(markup, not _first_error(markup, is_whole=bool(ends)), not ends, warning)


def _as_utf8(document: Document) -> tuple[bytes, str]:
    """The body, and a warning if feedparser had to guess its charset."""
    body = document.body.rstrip(_NON_ASCII)  # half a character casts doubt on the whole charset
    if len(body) > _LARGE_FEED:
        with suppress(UnicodeDecodeError):
            body.decode()
            return body, ""
    # feedparser looks for the declared charset in the whole first line, and nowhere else.
    body = _DECLARATION.sub(lambda found: b" ".join(found[1].split()) + b"\n", body)
    # It also ranks a byte order mark last, and ignores the declaration unless the type is XML.
    charset = _UTF_16.get(body[:2]) or document.content_type.partition(";")[2]
    headers = {"content-type": f"application/xml;{charset}"}
    report: dict[str, object] = {}
    try:
        converted = convert_to_utf8(headers, body, report)
    except ValueError as error:
        raise UnreadableError("The response declares a charset that cannot be read.") from error
    is_guess = report.get("bozo") and report["encoding"] in _LAST_RESORTS
    return converted, _GUESSED_CHARSET if is_guess else ""


def _first_error(markup: bytes, *, is_whole: bool) -> str:
    try:
        expat.ParserCreate().Parse(markup, is_whole)
    except expat.ExpatError as error:
        return expat.ErrorString(error.code)
    return ""


def _without_unclosed_sections(markup: bytes) -> bytes:
    """A comment or CDATA section that never ends would hide every entry after it."""
    for opening, closing in _VERBATIM.items():
        head, last_closing, tail = markup.rpartition(closing)
        markup = head + last_closing + tail.replace(opening, b" ")
    return markup


def _mend(mistake: re.Match[bytes]) -> bytes:
    """Writes what was meant, properly escaped."""
    return mistake["sound"] or html.escape(unescape(mistake[0].decode())).encode()
