"""What every reader takes, and how it refuses."""

from codecs import BOM_UTF8
from dataclasses import dataclass

lazy from w3lib.encoding import html_encoding, html_to_unicode

_SAMPLE_BYTES = 2048
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])  # not white space or escape
_MOST_STRAY_CONTROLS = 20  # compressed data has about 200 in such a sample


class UnreadableError(Exception):
    """The document is not what it should be. The message is a sentence for an editor."""


@dataclass(frozen=True)
class Document:
    """A body as it was served. `url` is where the request ended, after any redirects."""

    url: str
    content_type: str
    body: bytes

    @property
    def is_text(self) -> bool:
        """By its first bytes, since servers label downloads carelessly. JSON is data, not text."""
        opening = self.body[:_SAMPLE_BYTES]
        is_wide = opening.startswith(_UTF16_MARKS) or "utf-16" in self.content_type.lower()
        controls = len(opening) - len(opening.translate(None, _CONTROL_BYTES))
        is_json = "json" in self.content_type and opening.lstrip().startswith((b"{", b"["))
        return not is_json and (is_wide or controls <= _MOST_STRAY_CONTROLS)

    @property
    def is_pdf(self) -> bool:
        return self.body[:_SAMPLE_BYTES].lstrip().startswith(b"%PDF-")

    def utf8(self) -> bytes:
        """The text as the HTML parser takes it. Most pages need no converting."""
        if html_encoding(self.content_type, self.body) == "utf-8":
            return self.body.removeprefix(BOM_UTF8)
        return self.text().encode()

    def text(self, charset: str | None = None) -> str:
        """Decoded as a browser would. A `charset` yields only to a byte order mark."""
        return html_to_unicode(f"charset={charset}" if charset else self.content_type, self.body)[1]
