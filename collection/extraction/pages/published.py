"""Finds when an article was published. Without good evidence, there is no date."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from collection.extraction.pages import date_lines, date_marks
from collection.extraction.pages.byline import byline_lines, datelines
from collection.extraction.pages.date_text import read_date, read_dates, sole
from collection.extraction.pages.declarations import Declarations, plain
from collection.extraction.pages.scan import Scan
from collection.extraction.pages.title import title_parts

ZONE_SHIFT = timedelta(days=1)  # a timestamp's day may be this far from the publisher's own
MAX_PLAIN_DATE_CHARS = 20  # a longer line may be a caption, about some other day

_META_NAMES = """article:published_time og:article:published_time og:published_time datepublished
    article:published article.published published_time publish-date publish_date publishdate
    publication_date pubdate og:pubdate parsely-pub-date sailthru.date citation_publication_date
    citation_date dc.date.issued dcterms.issued dcterms.created dc.date.created
    cxenseparse:recs:publishtime"""
_VAGUE_META_NAME = re.compile(r"pub\w*.?(?:date|time|at)|created|issued|^(?:dc\w*.|display)?date$")
_REVISION_META_NAMES = ("article:modified_time", "og:updated_time", "datemodified")
_DAY_IN_PATH = re.compile(
    r"/((?:19|20)\d\d)(?:[/-](\d\d|[a-z]{3,9})[/-](\d\d)(?=/|$|(?<=\d\d.\d\d)\D)|(\d\d)(\d\d)/)"
)
_DAY_IN_SCRIPT = re.compile(rb'datePublished(?:\\?"|&quot;): ?(?:\\?"|&quot;)([\w ,.:+-]{8,40})')


class Dating:
    """The evidence for one page's date. Each kind is read only if the better ones are missing."""

    def __init__(self, tree: LexborHTMLParser, declared: Declarations, scan: Scan, url: str):
        self._tree = tree
        self._declared = declared
        self._scan = scan
        self._url = url

    @property
    def best(self) -> datetime | None:
        """A page that tells only when it was updated is dated by that."""
        return self.published_at or self._revised_at()

    @cached_property
    def published_at(self) -> datetime | None:
        if stamp := next(self._stamps(), None):
            return self._shown_instead_of(stamp) or stamp
        return next(self._unstamped(), None)

    def _revised_at(self) -> datetime | None:
        """As shown to readers. A declared revision is often just the site's last rebuild."""
        beside = self._read(date_lines.revisions(byline_lines(self._scan)))
        anywhere = self._read(date_lines.revisions(date_lines.page_lines(self._scan)))
        return next(beside, None) or next(sole(anywhere), None)

    def _stamps(self) -> Iterator[datetime]:
        yield from self._read(self._declared.meta(*_META_NAMES.split()))
        yield from self._read(map(plain, self._declared.linked_data("datePublished")))

    def _shown_instead_of(self, stamp: datetime) -> datetime | None:
        """The byline's date, if a move to new software reset the stamp, or on republication."""
        shown = []
        for line in date_lines.publications(byline_lines(self._scan)):
            if moment := read_date(line, self._declared.language):
                if moment.date() == stamp.date():
                    return None
                shown.append((line, moment))
        if not shown:
            return None
        line, moment = shown[0]
        is_plain = len(shown) == 1 and len(line) <= MAX_PLAIN_DATE_CHARS
        if is_plain and moment.date() < stamp.date() - ZONE_SHIFT:
            return moment
        revisions = self._declared.meta(*_REVISION_META_NAMES)
        revisions += map(plain, self._declared.linked_data("dateModified"))
        return next((at for at in self._read(revisions) if at.date() == moment.date()), None)

    def _unstamped(self) -> Iterator[datetime]:
        """What may be the date, most trusted first."""
        tree, declared, scan, read = self._tree, self._declared, self._scan, self._read
        yield from read(date_marks.beside_headline(scan))
        yield from read(date_lines.publications(byline_lines(scan)))
        yield from read(
            _days_in_paths([self._url, declared.canonical_link, *declared.meta("og:url")])
        )
        yield from self._marked(date_marks.PUBLICATION)
        yield from read(declared.meta_like(_VAGUE_META_NAME))
        yield from read(map(plain, declared.linked_data("dateCreated")))
        yield from read(datelines(scan))
        yield from sole(read(date_lines.labelled(date_lines.page_lines(scan))))
        yield from self._marked("time")
        yield from self._marked(date_marks.ANY_DATE)
        yield from read(filter(date_lines.is_bare_day, title_parts(declared.window_title)))
        yield from sole(read(map(bytes.decode, _DAY_IN_SCRIPT.findall(tree.raw_html))))

    def _marked(self, selector: str) -> Iterator[datetime]:
        marks = date_marks.find(self._tree, selector)
        yield from sole(self._read(map(date_marks.stated, marks)))
        yield from sole(self._read(map(date_marks.stated, date_marks.outside_cards(marks))))

    def _read(self, texts: Iterable[str]) -> Iterator[datetime]:
        return read_dates(texts, self._declared.language)


def _days_in_paths(addresses: Iterable[str]) -> Iterator[str]:
    for address in addresses:
        if day := _DAY_IN_PATH.search(address.partition("?")[0]):
            yield "-".join(filter(None, day.groups()))
