"""Finds who wrote an article."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser

from collection.extraction.pages.byline import byline_lines
from collection.extraction.pages.declarations import Declarations, plain
from collection.extraction.pages.scan import Scan

MAX_NAME_WORDS = 5
MAX_CREDIT_CHARS = 200
MAX_AUTHORS = 50

_META_NAMES = ("citation_author", "author", "article:author", "parsely-author", "dc.creator")
_MARKS = "[rel~=author], [itemprop~=author], [class*=author i], [class*=byline i], [class*=autor i]"
_IN_COMMENT = re.compile(r"comment|avatar|bio|desc|related|widget", re.IGNORECASE)
_BY = re.compile(
    r"(?:^|[|·•\d,] ?|\b(?:written|posted|published|words|story|geschrieben|verfasst) )"
    r"(?:(?:by|von|par|por|door)\b:?|(?:authors?|autor(?:in)?|auteur|text) ?:)\s+",
    re.IGNORECASE,
)
_AFTER_NAMES = re.compile(
    r"[|·•(/\n]|\s[–—-]\s|\s(?:on|am|le|in|at|for|für|Published|Updated|Posted|Last)\b"
    r"|(?:\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*\.?)?\s\d"
)
_BETWEEN_NAMES = re.compile(r"[,;]| (?:and|und|et|y|&) ")
_NOT_A_NAME = re.compile(
    r"[@:?!]|www\.|^\d|^(?:the )?(?:authors?|autor\w*|por|von|par)?\W*$"
    r"|\b(?:admin\w*|unknown|by|about|posts|follow|share|sign)\b",
    re.IGNORECASE,
)


def find_authors(tree: LexborHTMLParser, declared: Declarations, scan: Scan) -> tuple[str, ...]:
    return next(filter(None, map(names_in, _credits(tree, declared, scan))), ())


def names_in(credits: Iterable[str]) -> tuple[str, ...]:
    """The names in lines such as "By A. Author and B. Author on 2 May"."""
    names = (name for credit in credits for name in _split(credit))
    return tuple(dict.fromkeys(names))[:MAX_AUTHORS]


def _credits(tree: LexborHTMLParser, declared: Declarations, scan: Scan) -> Iterator[list[str]]:
    """Each statement of the authors, most trusted first."""
    for author in declared.linked_data("author"):
        people = author if isinstance(author, list) else [author]
        yield [plain(declared.resolve(p).get("name") if isinstance(p, dict) else p) for p in people]
    for line in byline_lines(scan):
        if (by := _BY.search(line)) and line[by.end() : by.end() + 1].isupper():
            yield [line]
    for name in _META_NAMES:
        yield declared.meta(name)
    for node in tree.css(_MARKS)[:10]:
        if node.tag != "body" and not _IN_COMMENT.search(node.attrs.get("class") or ""):
            person = node.css_first("[itemprop=name], .fn, [class*=name i], a") or node
            yield [" ".join((person.text() or node.text()).split())]


def _split(credit: str) -> Iterator[str]:
    if len(credit) > MAX_CREDIT_CHARS or "://" in credit:
        return
    if by := _BY.search(credit):
        credit = credit[by.end() :]
    parts = [part.strip() for part in _BETWEEN_NAMES.split(_AFTER_NAMES.split(credit)[0])]
    for part in parts:
        if len(part.split()) <= MAX_NAME_WORDS and not _NOT_A_NAME.search(part):
            yield part
