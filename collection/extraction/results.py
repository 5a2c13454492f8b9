"""What the readers return. Kept apart from them, so that using a result imports no parser."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Entry:
    """One item of a feed or a listing page, as plain text."""

    url: str  # absolute http(s), or empty when the item has no usable link
    title: str
    guid: str = ""
    summary: str = ""
    text: str = ""  # the fullest text that the feed carries
    published_at: datetime | None = None
    authors: tuple[str, ...] = ()
    is_media: bool = False  # the link leads to audio, video or an image


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    site_url: str
    entries: tuple[Entry, ...]
    warning: str = ""
    is_cut_off: bool = False


@dataclass(frozen=True, slots=True)
class ListingPage:
    entries: tuple[Entry, ...]
    next_page: str = ""
    matches: dict[str, int] = field(default_factory=dict)  # elements matched, by selector key


@dataclass(frozen=True, slots=True)
class Suggestion:
    selector: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Survey:
    """What an unknown web page offers a collector."""

    site_name: str
    feed_urls: tuple[str, ...]  # best first
    links: tuple[Suggestion, ...]  # best first
    next_page: str = ""  # a selector
    needs_javascript: bool = False


@dataclass(frozen=True, slots=True)
class ExtractedPage:
    text: str
    title: str = ""
    published_at: datetime | None = None
    authors: tuple[str, ...] = ()
    matches: dict[str, int] = field(default_factory=dict)  # elements matched, by selector key
    wall: str = ""  # what stands in the article's place, such as "a consent wall"
    matches_entry: bool = False  # the text clearly belongs to the entry that led here


@dataclass(frozen=True, slots=True)
class Pdf:
    title: str
    sections: dict[str, str]  # in reading order


@dataclass(frozen=True, slots=True)
class Paper:
    arxiv_id: str  # without its version
    title: str
    abstract: str
    authors: tuple[str, ...]
    published_at: datetime | None
    categories: tuple[str, ...]
    pdf_url: str


@dataclass(frozen=True, slots=True)
class ArxivReply:
    papers: tuple[Paper, ...]
    received: int  # entries in the reply, counting stubs that are not papers
    total: int
