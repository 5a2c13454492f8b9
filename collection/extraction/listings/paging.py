"""Finds the link to older posts, and a selector that will find it on later pages too."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from bs4 import Tag

from collection.extraction.listings.hooks import hooks
from collection.extraction.listings.markup import Markup, attribute, host, name_words, text
from collection.extraction.listings.reader import first_target

_OLDER = re.compile(
    r"\b(?:older|earlier|ältere|anciens|antigu[oa]s|antig[oa]s|(?:meno recenti|vecchi)|oudere|starsze"
    r"|äldre|ældre|eldre|старые|ранее|(?:previous|past) (?:posts|entries|articles)"
    r"|(?:entradas|publicaciones) anteriores|articles précédents)\b|以前の|過去の|较早|更早",
    re.IGNORECASE,
)
_NEXT = re.compile(
    r"\b(?:next|weiter|nächste|suivante?s?|siguientes?|próxim[oa]|seguinte|successiv[aoi]|avanti"
    r"|volgende|następn[aey]|nästa|næste|neste|seuraava|další|sonraki|след\w*|далее|дальше|впер[её]д"
    r"|(?:load|show) more|more (?:posts|stories|articles|news))\b|次|下一?[页頁]|다음|^[›»>→⟶❯]{1,2}$",
    re.IGNORECASE,
)
_BACK = re.compile(r"\bprev|^[‹«<←]$", re.IGNORECASE)
_NOT_ONWARD = re.compile(
    r"\b(?:newer|last|first|month|year|slide|neuere|letzte|dernière|última)\b", re.I
)
_PAGE_NUMBER = re.compile(
    r"(?:[/?&_-](?:page|paged|seite|pagina|pg|pagenum\w*|pagen_\d|currentpage|offset|start|skip)[/=_-]?"
    r"|/p|/index[-_]?)(\d{1,5})(?![\w-])",
    re.IGNORECASE,
)
_DIRECTION_WORDS = frozenset({"next", "older", "old", "prev", "previous", "forward"})
_PAGER_WORDS = frozenset(
    ["nav", "navigation", "pagenavi", "pager", "pages", "paginate", "pagination", "paginator", "paging"]
)
_CURRENT_WORDS = frozenset({"active", "current", "selected"})
_LONGEST_LABEL = 32
_LINKS_TRIED = 4


def next_page_selector(page: Markup) -> str:
    """A selector for the link to older posts, or "" if the page has none."""
    links = [link for link in page.soup.find_all(["a", "link"], href=True) if page.target(link)]
    rated = [(rating, link) for link in links if (rating := _rating(page, link))]
    rated.sort(key=lambda pair: -pair[0])
    for _, link in rated[:_LINKS_TRIED]:
        for selector in _selectors(link):
            if first_target(page, page.soup.select(selector)) == page.target(link):
                return selector
    return ""


def _rating(page: Markup, link: Tag) -> int:
    """How surely the link leads to the following page; 0 if it does not."""
    is_declared = "next" in attribute(link, "rel").lower().split()
    if link.name == "link" and not is_declared:
        return 0
    labels = [label for label in _labels(link) if len(label) <= _LONGEST_LABEL]
    url = page.target(link)
    if host(url) != host(page.url) or any(map(_NOT_ONWARD.search, labels)):
        return 0
    here, there = _page_number(page.url), _page_number(url)
    advances = there > here and not any(label == "1" for label in labels)
    in_pager = bool(_pager_hook(link))
    if any(map(_OLDER.search, labels)) and (advances or in_pager or len(labels[0].split()) <= 3):
        return 5 + advances
    if here and not advances:
        return 0
    words = name_words(" ".join(attribute(part, "class") for part in _link_and_wrapper(link)))
    says_next = any(map(_NEXT.search, labels)) or "next" in words or "older" in words
    stays = urlsplit(url).path.startswith(urlsplit(page.url).path.rstrip("/"))
    if is_declared or (says_next and (advances or (in_pager and stays))):
        return 2 + is_declared + 2 * advances
    if (
        advances
        and there <= max(here, 1) + 1
        and (any(map(_BACK.search, labels)) or "prev" in words)
    ):
        return 2
    is_number = text(link).isdecimal() and (advances or in_pager)
    return int(is_number and bool(_current_marker(link)))


def _labels(link: Tag) -> list[str]:
    image = link.find("img")
    alt = attribute(image, "alt") if image else ""
    return [
        label
        for label in (text(link), attribute(link, "aria-label"), attribute(link, "title"), alt)
        if label
    ]


def _page_number(url: str) -> int:
    numbers = _PAGE_NUMBER.findall(url.partition("#")[0])
    return int(numbers[-1]) if numbers else 0


def _selectors(link: Tag) -> Iterator[str]:
    """Only selectors that tell the direction: from page 2 on, a link to newer posts appears."""
    if "next" in attribute(link, "rel").lower().split():
        yield f'{link.name}[rel~="next"]'
    pager = _pager_hook(link)
    for selector in _directed_selectors(link):
        yield from (
            (f"{pager}{selector}", selector)
            if ":-soup" in selector
            else (selector, f"{pager}{selector}")
        )


def _directed_selectors(link: Tag) -> Iterator[str]:
    if text(link).isdecimal():
        yield from filter(None, [_current_marker(link)])
        return
    for part in _link_and_wrapper(link):
        for hook in _hooks_saying(part, _DIRECTION_WORDS):
            yield hook if part is link else f"{hook} a"
    for name in ("aria-label", "title"):
        if _is_quotable(label := attribute(link, name)):
            yield f'a[{name}="{label}"]'
    for string in sorted(link.stripped_strings, key=len, reverse=True)[:1]:
        label = re.split(r"\s\s|[\d\n\t]", string.strip("«»‹›←→<> \xa0") or string)[0].strip()
        if _is_quotable(label):
            yield f'a:-soup-contains("{label}")'
    for icon in link.find_all(limit=3):
        yield from (f"a:has({hook})" for hook in _hooks_saying(icon, _DIRECTION_WORDS | {"right"}))
        if _is_quotable(label := attribute(icon, "alt")):
            yield f'a:has(img[alt="{label}"])'


def _current_marker(link: Tag) -> str:
    """For a page number, a selector that reaches it as the one after the current page's."""
    for part in _link_and_wrapper(link):
        before = part.find_previous_sibling()
        if not before or not text(before).isdecimal():
            continue
        step = "a" if part is link else f"{part.name} a"
        for name in attribute(before, "class").split():
            if _CURRENT_WORDS.intersection(name_words(name)) and re.fullmatch(
                r"[a-zA-Z][\w-]*", name
            ):
                return f".{name} + {step}"
        if before.has_attr("aria-current"):
            return f"[aria-current] + {step}"
        if before.select_one("[aria-current]"):
            return f"{before.name}:has([aria-current]) + {step}"
        if before.name != "a" and not before.find("a", href=True):
            return f"{before.name}{':not(:has(a))' * (part is not link)} + {step}"
    return ""


def _link_and_wrapper(link: Tag) -> list[Tag]:
    """The link, and its parent if that holds little else."""
    parent = link.parent
    is_wrapper = (
        parent and len(parent.contents) <= 5 and len(parent.find_all("a", recursive=False)) == 1
    )
    return [link, parent] if parent and is_wrapper else [link]


def _pager_hook(link: Tag) -> str:
    """The enclosing pager's selector and a space, or ""."""
    found = (hook for box in islice(link.parents, 4) for hook in _hooks_saying(box, _PAGER_WORDS))
    return next((f"{hook} " for hook in found), "")


def _hooks_saying(element: Tag, words: frozenset[str]) -> list[str]:
    return [hook for hook in hooks(element) if words.intersection(name_words(hook))]


def _is_quotable(label: str) -> bool:
    return bool(re.fullmatch(r'[^"\\\d\x00-\x1f]+', label))
