"""Tells a file's format from its content, and writes sources in a chosen one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from bs4.dammit import EncodingDetector, UnicodeDammit
from django.db.models.functions import Lower

from collection.models import SourceQuerySet
from collection.sources.transfer import address_list, csv_format, json_format, opml_format
from collection.sources.transfer.fields import values_of
from collection.sources.transfer.rows import SourceFile, UnreadableFileError

MOST_MEGABYTES = 10
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024

_WINDOWS = "windows-1252"
_NOT_UTF_8 = "The file is not UTF-8. If names look garbled, save it as UTF-8 and import that."
_FORMATS_READ = "Give an OPML, CSV or JSON file, or a list of addresses."


@dataclass(frozen=True, slots=True)
class Format:
    content_type: str
    write: Callable[[Iterable[dict[str, Any]]], str]
    download_encoding: str = "utf-8"


FORMATS = {
    "json": Format("application/json", json_format.write),
    "opml": Format("text/x-opml", opml_format.write),
    "csv": Format("text/csv", csv_format.write, "utf-8-sig"),  # or Excel guesses
}


def export_sources(sources: SourceQuerySet, format_name: str) -> str:
    in_order = sources.select_related("topic").order_by(Lower("source"), "pk")
    return FORMATS[format_name].write(map(values_of, in_order))


def read_sources(data: bytes) -> SourceFile:
    """Raises UnreadableFileError. A caller need not read more than MOST_BYTES + 1."""
    if len(data) > MOST_BYTES:
        raise UnreadableFileError(f"The file is larger than {MOST_MEGABYTES} MB. Split it up.")
    otherwise = EncodingDetector.find_declared_encoding(data) or _WINDOWS
    decoded = UnicodeDammit(data, user_encodings=["utf-8", otherwise])
    contents = _read(decoded.unicode_markup or "")
    warnings = [_NOT_UTF_8] * (decoded.original_encoding == _WINDOWS)
    return SourceFile(contents.rows, contents.notices + warnings)


def _read(text: str) -> SourceFile:
    start = text.lstrip()
    if not start:
        raise UnreadableFileError("The file is empty.")
    if "\0" in text:
        raise UnreadableFileError(f"The file is not text. {_FORMATS_READ}")
    if json_format.START.match(start):
        return json_format.read(text)
    if start.startswith("<") and opml_format.ROOT.search(text):
        return opml_format.read(text)
    if start.startswith("<") and not start.startswith("<http"):
        raise UnreadableFileError(f"The file is XML or HTML, but not OPML. {_FORMATS_READ}")
    if header := csv_format.find_header(text):
        return csv_format.read(text, header)
    return address_list.read(text)
