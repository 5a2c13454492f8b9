"""Finds where an article in several pages goes on: at its own address, with the next number."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from processing.text.links import absolute_url, canonical_url, page_address

MAX_LINKS = 500

_NUMBER = r"(?P<number>[1-9]\d?)"
_WORD = r"(?:page|pagina|seite|strona|pg|pagenum(?:ber)?)"
_ENDING = r"(?=(?:\.\w{3,5})?/?(?:\?|$))"
# Only the first two say that the number counts pages. The others may count posts.
_NUMBERINGS = {
    re.compile(rf"[?&]{_WORD}={_NUMBER}(?=&|$)", re.IGNORECASE): True,
    re.compile(rf"(?<!comment)[/_,-]{_WORD}[/_-]?{_NUMBER}{_ENDING}", re.IGNORECASE): True,
    re.compile(rf"(?:[?&]p=|[/_,-]p?){_NUMBER}{_ENDING}"): False,
}
_NUMBERED = re.compile(r"^[^#]*[/=_,a-z-]\d\d?(?:\.\w{3,5})?/?(?:$|[?&#])|^\d")
_EXTENSION = re.compile(r"(?:/index)?(?:\.\w{3,5})?/?(?=[?&]|$)")
_NEXT_PAGE = re.compile(
    r"next page|nächste seite|page suivante|p[aá]gina s(?:iguiente|uccessiva)|次のページ|下一页",
    re.IGNORECASE,
)
_ASCII_RUN = re.compile(r"[A-Za-z\d_-]+")
_OTHER_LISTS = re.compile(r"comment|kommentar|related|repl(?:y|ies)|review", re.IGNORECASE)
_PAGER_LEVELS = 4


class _Place(NamedTuple):
    article: str  # the address without the number
    number: int
    is_explicit: bool


def find_next_page(tree: LexborHTMLParser, url: str, first_url: str) -> str:
    """`first_url` is where the article was listed. It tells a page 2 from a post numbered 2."""
    own = _place(url)
    links = _links_like(tree, own.article)
    if not any(_NUMBERED.search(href) for href, _ in links):
        return ""
    pager = (pair for pair in links if _NUMBERED.search(pair[0]) or pair[1].text().strip() == "1")
    targets = [(absolute_url(href, url), link) for href, link in pager]
    places = [(_place(target), target, link) for target, link in targets]
    follows_first = own.article == _article(_address(first_url)) or any(
        place[:2] == (own.article, 1) and link.text().strip() == "1" for place, _, link in places
    )
    if not (own.is_explicit or follows_first):  # any number in the address is the post's own
        own = _Place(_article(_address(url)), 1, False)
    for place, target, link in places:
        is_next = place[:2] == (own.article, own.number + 1)
        if is_next and _turns_page(link, target, place) and not _pages_other_list(link):
            return target.partition("#")[0]
    return ""


def _links_like(tree: LexborHTMLParser, article: str) -> list[tuple[str, LexborNode]]:
    """A cheap first choice: links that name the same slug, or are relative to this page."""
    slug = max(_ASCII_RUN.findall(article.rpartition("/")[2]), key=len, default="?")
    links = tree.css(f'a[href*="{slug}"], a[href^="?"], [rel=next]')[:MAX_LINKS]
    return [(link.attrs.get("href") or "", link) for link in links]


def _address(url: str) -> str:
    return page_address(canonical_url(url))


def _place(url: str) -> _Place:
    address = _address(url)
    for numbering, is_explicit in _NUMBERINGS.items():
        if found := numbering.search(address):
            article = address[: found.start()] + address[found.end() :]
            return _Place(_article(article), int(found["number"]), is_explicit)
    return _Place(_article(address), 1, False)


def _article(address: str) -> str:
    site, slash, rest = address.partition("/")
    return site + _EXTENSION.sub("", slash + rest).replace("&", "?")


def _turns_page(link: LexborNode, target: str, place: _Place) -> bool:
    """A post called "notes-2" may follow one called "notes", so there the label must tell."""
    label = link.text().strip()
    is_below = page_address(target).endswith(f"/{place.number}")
    is_number = re.fullmatch(rf"(?:\w+ )?{place.number}\W*", label) and len(label) < 10
    return bool(place.is_explicit or is_below or is_number or _NEXT_PAGE.search(label))


def _pages_other_list(link: LexborNode) -> bool:
    names, node = [(link.attrs.get("href") or "").partition("#")[2]], link
    for _ in range(_PAGER_LEVELS):
        if node.tag in ("article", "main", "body", "html") or node.parent is None:
            break
        names += node.attrs.get("class") or "", node.id or ""
        node = node.parent
    return any(map(_OTHER_LISTS.search, names))
