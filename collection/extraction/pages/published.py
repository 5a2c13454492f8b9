"""Finds when an article was published. With no good witness, there is no date."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from collection.extraction.dates import parse_date
from collection.extraction.pages.byline import byline_lines, byline_regions, datelines
from collection.extraction.pages.declarations import Declarations, plain
from collection.extraction.pages.scan import Scan

MAX_CANDIDATES = 20
MAX_ASIDE_DEPTH = 6

_META_NAMES = """article:published_time og:article:published_time og:published_time datepublished
    article:published article.published published_time publish-date publish_date publishdate
    publication_date pubdate og:pubdate parsely-pub-date sailthru.date citation_publication_date
    citation_date dc.date.issued dcterms.issued dcterms.created dc.date.created
    cxenseparse:recs:publishtime"""
_VAGUE_META_NAMES = ("date", "dc.date", "dcterms.date")
_DAY_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?!\d)")
# On the web, those who write a date with dots put the day first.
_DOTTED_DAY = re.compile(r"(?<![\d.])([0-3]?\d)\. ?(0?[1-9]|1[0-2])\. ?(\d{4})\b")
_SENTENCE = re.compile(r"(?:\b[a-zß-ÿ]+\W+){5}|[a-z]{3}[.!?]$|\d{4}[.!?]$")
_SEPARATOR = re.compile(r" [/|·•] ")
_YEAR = re.compile(r"(?:19|20)\d\d")
_REVISION = re.compile(r"updat|modif|edited|reviewed|aktualis|geändert|mis à jour|actualiz", re.I)
_ASIDE = re.compile(r"(?:^| )(?:comment|sidebar)|related|teaser|recent|popular", re.IGNORECASE)
_PUBLICATION_MARKS = "[itemprop~=datePublished], time[pubdate], .pubdate, .published, .dt-published"
_DATE_MARKS = "[class*=date i]:not([class*=update i]), [class*=datum i]"


def find_published(
    tree: LexborHTMLParser, declared: Declarations, scan: Scan, url: str
) -> datetime | None:
    return next(filter(None, map(read_date, _witnesses(tree, declared, scan, url))), None)


def read_date(text: str) -> datetime | None:
    """In the zone that a timestamp states, so that its day is the one that the page shows."""
    moment = parse_date(_DOTTED_DAY.sub(r"\3-\2-\1", text))
    with suppress(ValueError):
        if moment and (zone := datetime.fromisoformat(text).tzinfo):
            return moment.astimezone(zone)
    return moment


def _witnesses(
    tree: LexborHTMLParser, declared: Declarations, scan: Scan, url: str
) -> Iterator[str]:
    """What may be the date, most trusted first."""
    yield from declared.meta(*_META_NAMES.split())
    yield from map(plain, declared.linked_data("datePublished"))
    yield from _beside_headline(scan)
    if day := _DAY_IN_PATH.search(urlsplit(url).path):
        yield "-".join(day.groups())
    yield from _sole(_stated_by(tree, _PUBLICATION_MARKS))
    yield from declared.meta(*_VAGUE_META_NAMES)
    yield from map(plain, declared.linked_data("dateCreated"))
    yield from datelines(scan)
    yield from _sole(_stated_by(tree, "time"))
    yield from _sole(_stated_by(tree, _DATE_MARKS))


def _beside_headline(scan: Scan) -> Iterator[str]:
    for region in byline_regions(scan):
        node = region.node.css_first("time[datetime]")
        if node and not _is_revision(node) and not _is_aside(node):
            yield _stated(node)
    for line in byline_lines(scan):
        if _YEAR.search(line) and not _SENTENCE.search(line):
            line = _REVISION.split(line, maxsplit=1)[0]
            yield line
            yield from _sole(_SEPARATOR.split(line))


def _stated_by(tree: LexborHTMLParser, selector: str) -> Iterator[str]:
    nodes = tree.css(selector)[:MAX_CANDIDATES]
    return (_stated(node) for node in nodes if not _is_revision(node) and not _is_aside(node))


def _sole(texts: Iterable[str]) -> Iterator[str]:
    """The date that the texts agree on. Several dates belong to teasers, events or comments."""
    dated = {text: moment.date() for text in texts if (moment := read_date(text))}
    if len(set(dated.values())) == 1:
        yield next(iter(dated))


def _stated(node: LexborNode) -> str:
    attrs = node.attrs
    return attrs.get("datetime") or attrs.get("content") or attrs.get("title") or node.text()


def _is_aside(node: LexborNode) -> bool:
    """In a comment, a sidebar or a teaser, whose date is not the article's."""
    around = node.parent
    for _ in range(MAX_ASIDE_DEPTH):
        if around is None or around.tag == "body":
            break
        if around.tag in ("aside", "nav") or _ASIDE.search(around.attrs.get("class") or ""):
            return True
        around = around.parent
    return False


def _is_revision(node: LexborNode) -> bool:
    names = f"{node.attrs.get('class')} {node.attrs.get('itemprop')}"
    names += f" {node.text()[:12]}"
    return "publish" not in names.lower() and bool(_REVISION.search(names))
