"""What one sitemap file lists, sorted into the parts of an index and the pages."""

import threading
from dataclasses import dataclass

from collection.extraction.addresses import is_index_sitemap
from collection.extraction.documents import UnreadableError
from collection.extraction.results import SitemapEntry
from collection.web.download import Download
from collection.web.errors import UnusableError
lazy from collection.extraction.sitemaps import read_sitemap

# Parsing holds the interpreter anyway, and this keeps half-read sitemaps from piling up in memory.
_parsing = threading.Lock()


@dataclass(frozen=True, slots=True)
class SitemapFile:
    parts: list[SitemapEntry]  # those that may list posts, likeliest to have the newest first
    pages: list[SitemapEntry]
    fault: str  # why the end of the file was not read


def read_file(download: Download) -> SitemapFile:
    entries: list[SitemapEntry] = []
    fault = ""
    with _parsing:
        download.body.seek(0)
        try:
            entries.extend(read_sitemap(download.body, download.url))
        except UnreadableError as error:
            if not entries:
                raise UnusableError(str(error)) from None
            fault = str(error)
    # Without dates, the last part of an index is usually its newest.
    parts = [
        each for each in reversed(entries) if each.is_sitemap and not is_index_sitemap(each.url)
    ]
    parts.sort(key=lambda part: -(timestamp(part) or float("inf")))
    return SitemapFile(parts, [each for each in entries if not each.is_sitemap], fault)


def timestamp(entry: SitemapEntry) -> int:
    """When it was published or else changed, or 0 if the sitemap does not say."""
    date = entry.published_at or entry.modified_at
    return int(date.timestamp()) if date else 0
