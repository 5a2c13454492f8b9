"""What the readers return. Kept apart from them, so that using a result imports no parser.

They cross between processes, and a frozen class with slots is several times slower to pickle.
"""

from dataclasses import dataclass, field
from datetime import datetime

from processing.text.preparation import Prepared

BOT_CHECK = "a bot check"  # one of the values of ExtractedPage.blocked_as


@dataclass(frozen=True)
class Announcement:
    """What arXiv's own feeds say of a paper."""

    arxiv_id: str  # without its version
    kind: str  # new, cross, replace or replace-cross
    categories: tuple[str, ...] = ()
    doi: str = ""
    journal_ref: str = ""


@dataclass(frozen=True)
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
    original_url: str = ""  # where `url` leads, if it is a feed proxy's or an alert's redirect
    is_link_post: bool = False  # its title, author and text are a comment on the article at `url`
    permalink: str = ""  # a link post's own page, if the feed gives one
    announcement: Announcement | None = None


@dataclass(frozen=True)
class ParsedFeed:
    title: str
    site_url: str
    entries: tuple[Entry, ...]
    warning: str = ""
    is_cut_off: bool = False
    next_page: str = ""  # the address of its older entries


@dataclass(frozen=True)
class SitemapEntry:
    url: str
    modified_at: datetime | None = None
    published_at: datetime | None = None  # this and the title come from the news extension
    title: str = ""
    is_sitemap: bool = False  # it is one part of an index


@dataclass(frozen=True)
class ListingPage:
    entries: tuple[Entry, ...]
    next_page: str = ""
    matches: dict[str, int] = field(default_factory=dict)  # elements matched, by selector key


@dataclass(frozen=True)
class Suggestion:
    selector: str
    entries: tuple[Entry, ...]
    note: str = ""  # on a link blog, which of its two kinds of link the selector finds


@dataclass(frozen=True)
class Survey:
    """What an unknown web page offers a collector."""

    site_name: str
    feed_urls: tuple[str, ...]  # best first
    links: tuple[Suggestion, ...]  # best first
    next_page: str = ""  # a selector
    needs_javascript: bool = False
    is_article: bool = False  # it is one article, so its `links` are not a list of posts
    listing_urls: tuple[str, ...] = ()  # for an article: its section if it names one, then its home


@dataclass(frozen=True)
class ExtractedPage:
    text: str
    title: str = ""
    published_at: datetime | None = None
    authors: tuple[str, ...] = ()
    matches: dict[str, int] = field(default_factory=dict)  # elements matched, by selector key
    matches_entry: bool = False  # the text clearly belongs to the entry that led here
    blocked_as: str = ""  # what stands in the article's place, such as "a consent page"
    is_temporary: bool = False  # that is a notice of maintenance or overload
    needs_javascript: bool = False
    has_article: bool = True  # false for blocked, empty, redirecting and JavaScript-only pages
    refresh_url: str = ""  # where its meta refresh leads, unless it has an article
    canonical_url: str = ""
    next_page: str = ""  # the address at which this same article goes on
    prepared: Prepared | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Pdf:
    title: str
    sections: dict[str, str]  # in reading order
    authors: tuple[str, ...] = ()
    published_at: datetime | None = None


@dataclass(frozen=True)
class Paper:
    arxiv_id: str  # without its version
    title: str
    abstract: str
    authors: tuple[str, ...]
    published_at: datetime | None
    categories: tuple[str, ...]
    pdf_url: str
    comment: str = ""
    doi: str = ""
    journal_ref: str = ""


@dataclass(frozen=True)
class ArxivReply:
    papers: tuple[Paper, ...]
    received: int  # entries in the reply, counting stubs that are not papers
    total: int
