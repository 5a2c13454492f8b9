"""Reads a sitemap or an index of them, in XML or plain text, gzipped or not, a piece at a time."""

import codecs
import re
import zlib
from collections.abc import Iterable, Iterator
from gzip import BadGzipFile, GzipFile
from itertools import chain
from typing import IO
from xml.parsers import expat

from collection.extraction.dates import parse_date
from collection.extraction.documents import UnreadableError
from collection.extraction.results import SitemapEntry
from processing.text.cleaning import one_line
from processing.text.links import absolute_url

# The protocol's own limits.
MAX_ADDRESSES = 50_000
MAX_MEGABYTES = 50
MAX_FIELD_CHARS = 2_048

MAX_DEPTH = 20
NOT_A_SITEMAP = "The response is not a sitemap."

_CHUNK_BYTES = 64 * 1024
_GZIP_MARK = b"\x1f\x8b"
_ROOTS = ("urlset", "sitemapindex")
# Paths below an entry. Images and videos have a `loc` and a `title` too.
_FIELDS = {("loc",), ("lastmod",), ("news", "title"), ("news", "publication_date")}
_BARE_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|(&)(?!(?:amp|lt|gt|quot|apos|#\w+);)")


def read_sitemap(file: IO[bytes], url: str) -> Iterator[SitemapEntry]:
    """Each entry in turn. Those before a fault or a limit come before its UnreadableError."""
    chunks = _decoded(_chunks(file))
    first = next(chunks, "").lstrip()
    read = _xml_entries if first.startswith("<") else _text_entries
    for count, entry in enumerate(read(chain([first], chunks), url), start=1):
        if count > MAX_ADDRESSES:
            raise UnreadableError(f"The sitemap lists more than {MAX_ADDRESSES:,} addresses.")
        if entry.url:
            yield entry


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    is_gzipped = file.read(len(_GZIP_MARK)) == _GZIP_MARK
    file.seek(0)
    stream = GzipFile(fileobj=file, mode="rb") if is_gzipped else file
    try:
        while chunk := stream.read(_CHUNK_BYTES):
            if stream.tell() > MAX_MEGABYTES * 1024 * 1024:
                raise UnreadableError(f"The sitemap is larger than {MAX_MEGABYTES} MB.")
            yield chunk
    except (BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableError("The sitemap's gzip file is cut off or damaged.") from error


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    """The protocol requires UTF-8, so only a byte order mark can say otherwise."""
    first = next(chunks, b"")
    charset = "utf-16" if first[:2] in (codecs.BOM_LE, codecs.BOM_BE) else "utf-8-sig"
    return codecs.iterdecode(chain([first], chunks), charset, errors="replace")


def _ending_at(mark: str, chunks: Iterable[str]) -> Iterator[str]:
    """The same text, cut only after the mark."""
    rest = ""
    for chunk in chunks:
        whole, found, rest = (rest + chunk).rpartition(mark)
        if len(rest) > _CHUNK_BYTES:
            raise UnreadableError(NOT_A_SITEMAP)
        yield whole + found
    yield rest


def _text_entries(chunks: Iterable[str], url: str) -> Iterator[SitemapEntry]:
    lines = (line for text in _ending_at("\n", chunks) for line in text.splitlines())
    listed = (line for line in map(str.strip, lines) if line and line[0] != "#")
    if not (first := _address(next(listed, ""), "")):
        raise UnreadableError(NOT_A_SITEMAP)
    return map(SitemapEntry, chain([first], (_address(line, "") for line in listed)))


def _xml_entries(chunks: Iterable[str], url: str) -> Iterator[SitemapEntry]:
    parser = _Parser(url)
    try:
        for markup in _ending_at(">", chunks):
            # Many sitemaps leave the ampersands in their addresses unescaped.
            parser.expat.Parse(_BARE_AMPERSAND.sub(lambda m: "&amp;" if m[1] else m[0], markup))
            yield from parser.take()
        parser.expat.Parse("", True)
    except expat.ExpatError as error:
        if not parser.root:
            raise UnreadableError(NOT_A_SITEMAP) from error
        yield from parser.take()
        if parser.path:  # what follows the root's end tag does no harm
            raise UnreadableError(f"The sitemap is cut off or damaged ({error}).") from error
    yield from parser.take()


def _address(link: str, base: str) -> str:
    return absolute_url(one_line(link), base) if len(link) <= MAX_FIELD_CHARS else ""


class _Parser:
    def __init__(self, url: str) -> None:
        self.root = ""
        self.path: list[str] = []
        self._url = url
        self._text = ""
        self._fields: dict[str, str] = {}
        self._entries: list[SitemapEntry] = []
        self.expat = expat.ParserCreate()
        self.expat.buffer_text = True
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end
        self.expat.CharacterDataHandler = self._add_text
        self.expat.EntityDeclHandler = self._refuse

    def take(self) -> list[SitemapEntry]:
        entries, self._entries = self._entries, []
        return entries

    def _refuse(self, *declaration: object) -> None:
        raise UnreadableError("The sitemap defines entities, which are not read.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(tag.rpartition(":")[2])
        self.root, self._text = self.path[0], ""
        if self.root not in _ROOTS or len(self.path) > MAX_DEPTH:
            raise UnreadableError(NOT_A_SITEMAP)

    def _add_text(self, text: str) -> None:
        if len(self._text) <= MAX_FIELD_CHARS:
            self._text += text

    def _end(self, tag: str) -> None:
        if tuple(self.path[2:]) in _FIELDS:
            self._fields.setdefault(self.path[-1], self._text)
        elif len(self.path) == 2:
            fields, self._fields = self._fields, {}
            entry = SitemapEntry(
                url=_address(fields.get("loc", ""), self._url),
                modified_at=parse_date(fields.get("lastmod", "")),
                published_at=parse_date(fields.get("publication_date", "")),
                title=one_line(fields.get("title", "")[:MAX_FIELD_CHARS]),
                is_sitemap=self.root == "sitemapindex",
            )
            self._entries.append(entry)
        self.path.pop()
