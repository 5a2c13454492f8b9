"""Open a PDF with pypdf, or say why that cannot be done."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from typing import Any

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from collection.extraction.dates import parse_date
from collection.extraction.documents import UnreadableError
from collection.extraction.pdf.characters import clean
from collection.extraction.pdf.lines import Line
from collection.extraction.pdf.pages import read_lines

MAX_PAGES = 500
HEADER_WITHIN = 1024  # bytes; PDF viewers allow this much before the header

# pypdf logs every flaw that it works around, and none of them is an editor's concern.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


@dataclass(frozen=True, slots=True)
class PdfFile:
    title: str
    lines: list[Line]
    bookmarks: list[str]  # the top level
    author: str = ""
    created_at: datetime | None = None


def open_pdf(body: bytes) -> PdfFile:
    if b"%PDF-" not in body[:HEADER_WITHIN]:
        raise UnreadableError("The file is not a PDF." if body else "The PDF is empty.")
    if _is_cut_short(body):
        raise UnreadableError("The PDF is cut short: its end is missing.")
    try:
        reader = PdfReader(BytesIO(body))
        if (count := len(reader.pages)) > MAX_PAGES:
            raise UnreadableError(f"The PDF has {count:,} pages; the limit is {MAX_PAGES}.")
        lines = read_lines(reader.pages)
    except UnreadableError, MemoryError:
        raise
    except FileNotDecryptedError as error:
        raise UnreadableError("The PDF is encrypted and needs a password.") from error
    except DependencyError as error:
        cause = f"The PDF is encrypted or compressed in a way that needs more software: {error}."
        raise UnreadableError(cause) from error
    except LimitReachedError as error:
        raise UnreadableError("The PDF is too large or too deeply nested to read.") from error
    except Exception as error:  # on a damaged file pypdf raises built-in errors of every kind
        raise UnreadableError("The PDF is damaged and cannot be read.") from error
    return PdfFile(
        title=_label(_stated(reader, "title")),
        lines=lines,
        bookmarks=_bookmarks(reader),
        author=_label(_stated(reader, "author")),
        created_at=parse_date(str(_stated(reader, "creation_date"))),
    )


def _is_cut_short(body: bytes) -> bool:
    """An end mark with objects after it closes an earlier revision, or only the first page."""
    _, mark, rest = body.rpartition(b"%%EOF")
    return not mark or b" obj" in rest


def _stated(reader: PdfReader, field: str) -> object:
    try:
        return getattr(reader.metadata, field)
    except Exception:  # damage here costs no text
        return None


def _label(value: object) -> str:
    return clean(" ".join(value.split())) if isinstance(value, str) else ""


def _bookmarks(reader: PdfReader) -> list[str]:
    try:
        return _top_level(reader.outline)
    except Exception:  # the headings can be found without them
        return []


def _top_level(outline: Sequence[Any]) -> list[str]:
    """pypdf lists a bookmark's children after it. A lone parent is the document's title."""
    titles = [_label(str(item.title)) for item in outline if not isinstance(item, list)]
    children = [item for item in outline if isinstance(item, list)]
    return _top_level(children[0]) if len(titles) == 1 and children else titles
