"""Finds the link to older posts, and a selector that will find it on later pages too."""

import re
from collections.abc import Iterator
from itertools import islice, product
from urllib.parse import urlsplit

from bs4 import Tag

from collection.extraction.listings.markup import (
    Markup,
    attribute,
    child_elements,
    name_words,
    text,
    vocabulary,
)
from collection.extraction.listings.page_labels import BACK, NEXT, NOT_ONWARD, OLDER, page_number
from collection.extraction.listings.reader import first_target
from collection.extraction.listings.selector_parts import selector_parts
from processing.text.links import host

_ONWARD_WORDS = vocabulary("forward next older right")
_BACK_WORDS = vocabulary("left prev previous")
_PAGER_WORDS = vocabulary(
    "nav navigation pagenavi pager pages paginate pagination paginator paging"
)
_CURRENT_WORDS = vocabulary("active current selected")
_LABEL_ATTRIBUTES = ("aria-label", "title", "alt")
_QUOTABLE = re.compile(r'[^"\\\d\x00-\x1f]+')
_ARROWS = "«»‹›←→<> \xa0"
_LONGEST_LABEL = 32
_LINKS_TRIED = 4
_PAGER_LEVELS = 4
_WRAPPER_NODES = 5

# How surely a link leads onward, and what a higher page number in its address adds.
_SAYS_OLDER, _IS_DECLARED, _SAYS_NEXT, _SURE_ADDRESS, _IS_NUMBER = 6, 3, 2, 2, 1


def next_page_selector(page: Markup) -> str:
    """A selector for the link to older posts, or "" if the page has none."""
    links = (link for link in page.soup.find_all(["a", "link"]) if page.target(link))
    rated = [(rating, link) for link in links if (rating := _rating(page, link))]
    rated.sort(key=lambda pair: -pair[0])
    for _, link in rated[:_LINKS_TRIED]:
        for selector in _selectors(link):
            if first_target(page, page.soup.select(selector)) == page.target(link):
                return selector
    return ""


def _rating(page: Markup, link: Tag) -> int:
    is_declared = _is_rel_next(link)
    if not is_declared and (link.name != "a" or len(text(link)) > _LONGEST_LABEL):
        return 0
    url, elements = page.target(link), _link_elements(link)
    labels = _labels(elements)
    here, there = page_number(page.url), page_number(url)
    if host(url) != host(page.url) or 0 < there <= here or any(map(NOT_ONWARD.search, labels)):
        return 0
    advances = there > here and "1" not in labels
    words = {word for element in elements for word in name_words(attribute(element, "class"))}
    if any(map(OLDER.search, labels)):
        return _SAYS_OLDER * bool(advances or "?" in url or "older" in words or _pager(link))
    if is_declared:
        return _IS_DECLARED + _SURE_ADDRESS * advances
    says_next = "next" in words or any(map(NEXT.search, labels))
    if advances and (says_next or words & _ONWARD_WORDS):
        return _SAYS_NEXT + _SURE_ADDRESS * says_next
    if advances and (words & _BACK_WORDS or any(map(BACK.search, labels))):
        return _SAYS_NEXT
    is_number = text(link).isdecimal() and bool(_after_current(link))
    stays = urlsplit(url).path.startswith(urlsplit(page.url).path.rstrip("/"))
    is_paging = (says_next or is_number) and (advances or (stays and bool(_pager(link))))
    return is_paging * (_SAYS_NEXT if says_next else _IS_NUMBER)


def _selectors(link: Tag) -> Iterator[str]:
    """Only selectors that tell the direction: from page 2 on, a link to newer posts appears."""
    if _is_rel_next(link):
        yield f'{link.name}[rel~="next"]'
    pager = _pager(link)
    is_number = text(link).isdecimal()
    for selector in filter(None, [_after_current(link)]) if is_number else _by_markup(link):
        yield from (pager + selector, selector) if is_number else (selector, pager + selector)
    label = max(link.stripped_strings, key=len, default="")
    if words := _QUOTABLE.match(label.strip(_ARROWS) or label):
        yield f'{pager}a:-soup-contains("{words[0].strip()}")'


def _by_markup(link: Tag) -> Iterator[str]:
    elements = [(element, _form(link, element)) for element in _link_elements(link)]
    for element, form in elements:
        for part in selector_parts(element):
            words = name_words(part)
            if _ONWARD_WORDS.isdisjoint(words) != _BACK_WORDS.isdisjoint(words):
                yield form.format(part)
    for (element, form), name in product(elements, _LABEL_ATTRIBUTES):
        if _QUOTABLE.fullmatch(label := attribute(element, name)):
            yield form.format(f'{element.css.escape(element.name)}[{name}="{label}"]')


def _form(link: Tag, element: Tag) -> str:
    """How a selector for one of the link's elements becomes a selector for the link."""
    if element is link:
        return "{}"
    return "{} a" if element is link.parent else "a:has({})"


def _after_current(link: Tag) -> str:
    """For a page number, a selector that reaches it as the one after the current page's."""
    for element, step in ((link, "a"), (link.parent, "* a")):
        before = element.find_previous_sibling() if element else None
        if not before or len(before.contents) > _WRAPPER_NODES or not text(before).isdecimal():
            continue
        for name in attribute(before, "class").split():
            if _CURRENT_WORDS.intersection(name_words(name)):
                return f".{link.css.escape(name)} + {step}"
        if before.has_attr("aria-current"):
            return f"[aria-current] + {step}"
        if any(child.has_attr("aria-current") for child in child_elements(before)):
            return f":has(> [aria-current]) + {step}"
        if before.name != "a" and not before.find("a"):
            return f"{link.css.escape(before.name)}:not(:has(a)) + {step}"
    return ""


def _is_rel_next(link: Tag) -> bool:
    return "next" in attribute(link, "rel").lower().split()


def _labels(elements: list[Tag]) -> list[str]:
    named = (attribute(element, name) for element in elements for name in _LABEL_ATTRIBUTES)
    return [label for label in (text(elements[0]), *named) if 0 < len(label) <= _LONGEST_LABEL]


def _link_elements(link: Tag) -> list[Tag]:
    """The link, its parent if that holds no other link, and the icon inside it."""
    parent = link.parent
    wrapper = [parent] if parent and len(parent.contents) <= _WRAPPER_NODES else []
    if any(
        node is not link and node.name == "a" for box in wrapper for node in child_elements(box)
    ):
        wrapper = []
    return [link, *wrapper, *child_elements(link)[:2]]


def _pager(link: Tag) -> str:
    """The enclosing pager's selector and a space, or ""."""
    found = (
        part for parent in islice(link.parents, _PAGER_LEVELS) for part in selector_parts(parent)
    )
    return next((f"{part} " for part in found if _PAGER_WORDS.intersection(name_words(part))), "")
