"""Tells when a page is not the article, but something that stands in its place."""

import re
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from collection.extraction.addresses import is_home
from collection.extraction.pages.blocked_kinds import JAVASCRIPT, KINDS, LOGIN, BlockedKind
from collection.extraction.pages.reading import Reading
from collection.extraction.pages.stubs import awaits_script
from collection.extraction.pages.title import title_parts
from collection.extraction.pages.title_match import shares_a_term
from collection.extraction.pages.words import folded
from collection.extraction.results import ExtractedPage
from processing.text.links import host

HOME_PAGE = "the site's home page"
REDIRECT_NOTICE = "a notice that the article is elsewhere"
STRANGE_NOTICE = "a short notice that has nothing to do with the entry"
MAX_BLOCKED_CHARS = max(kind.max_chars for kind in KINDS)
MAX_NOTICE_CHARS = 400
MAX_TITLE_WORDS = 9

_SENTENCE_START = r"(?:^|\n|[.!?…] |[。！])"
_PASSWORD_UNDER_HEADLINE = "h1 + form [type=password], h1 + * + form [type=password]"


def blocked_as(page: ExtractedPage, reading: Reading) -> str:
    """What stands in the article's place, or "" if nothing does."""
    tests = (_by_redirect, _by_title, _by_text, _by_password_field, _by_script, _by_strangeness)
    return next(filter(None, (test(page, reading) for test in tests)), "")


def _by_redirect(page: ExtractedPage, reading: Reading) -> str:
    if (
        not reading.entry.url
        or reading.url == reading.entry.url
        or _bears_entry_title(page, reading)
    ):
        return ""
    asked, reached = urlsplit(reading.entry.url), urlsplit(reading.url)
    if asked.path.rstrip("/") == reached.path.rstrip("/") and asked.query == reached.query:
        return ""
    if not page.matches_entry:
        gained = _address_parts(reading.url) - _address_parts(reading.entry.url)
        for kind in KINDS:
            if (
                any(re.fullmatch(kind.address, part) for part in gained)
                and not reading.dating.published_at
            ):
                return kind.name
    # A home page may well match the entry, in a teaser. A short link may rightly lead to one.
    went_home = is_home(reading.url) and not is_home(reading.entry.url)
    return HOME_PAGE if went_home and host(reading.url) == host(reading.entry.url) else ""


def _address_parts(url: str) -> set[str]:
    parts = urlsplit(url.lower())
    subdomains = (parts.hostname or "").split(".")[:-2]
    return {*subdomains, *(segment.partition(".")[0] for segment in parts.path.split("/"))}


def _bears_entry_title(page: ExtractedPage, reading: Reading) -> bool:
    return bool(reading.entry.title) and folded(page.title) == folded(reading.entry.title)


def _by_title(page: ExtractedPage, reading: Reading) -> str:
    if page.matches_entry or _bears_entry_title(page, reading):
        return ""
    parts = {
        _plain(part).strip(" .!?…")
        for title in (page.title, reading.declared.window_title)
        for part in title_parts(title)
        if len(part.split()) <= MAX_TITLE_WORDS
    }
    for kind in KINDS:
        if any(re.fullmatch(kind.title, part) for part in parts):
            is_article = len(page.text) > MAX_BLOCKED_CHARS or reading.dating.published_at
            return "" if is_article else kind.name
    return ""


def _by_text(page: ExtractedPage, reading: Reading) -> str:
    if len(page.text) > MAX_BLOCKED_CHARS:
        return ""
    text = _plain(page.text) if page.text else _said_in(reading.tree, "noscript, h1, h2, p")
    for kind in KINDS:
        if len(page.text) <= kind.max_chars and _speaks_as(kind, text, page, reading):
            return kind.name
    return ""


def _speaks_as(kind: BlockedKind, text: str, page: ExtractedPage, reading: Reading) -> bool:
    if kind.box:
        text += "\n" + _said_in(reading.tree, kind.box)
    sentence = re.search(f"{_SENTENCE_START}(?:{kind.sentence})", text)
    if not sentence:
        return False
    if kind.box or not page.text:
        return True
    if page.matches_entry:
        return False
    # Under an article's own headline or date, one such sentence may be part of the article.
    is_all_there_is = sentence.start() == 0 and len(text) <= MAX_NOTICE_CHARS
    return is_all_there_is or not (_bears_entry_title(page, reading) or reading.dating.published_at)


def _by_password_field(page: ExtractedPage, reading: Reading) -> str:
    """One in a sidebar says nothing, unless the page has no text."""
    if len(page.text) > MAX_NOTICE_CHARS or page.matches_entry:
        return ""
    field = _PASSWORD_UNDER_HEADLINE if page.text else "[type=password]"
    return LOGIN.name if reading.tree.css_first(field) else ""


def _by_script(page: ExtractedPage, reading: Reading) -> str:
    return JAVASCRIPT.name if awaits_script(page, reading) else ""


def _by_strangeness(page: ExtractedPage, reading: Reading) -> str:
    """Notices are worded in endless ways, but none has anything to do with the entry."""
    entry = reading.entry
    is_bare_notice = 0 < len(page.text) <= MAX_NOTICE_CHARS and not page.matches.get("content")
    if not (is_bare_notice and entry.title and entry.summary) or page.matches_entry:
        return ""
    said = f"{page.title} {reading.declared.window_title} {page.text}"
    if folded(entry.title) in folded(said) or shares_a_term(said, entry.title):
        return ""
    return (
        "" if reading.tree.css_first("article") or reading.dating.published_at else STRANGE_NOTICE
    )


def _said_in(tree: LexborHTMLParser, selector: str) -> str:
    lines = (" ".join(node.text(separator=" ").split()) for node in tree.css(selector)[:20])
    return _plain("\n".join(lines)[:MAX_BLOCKED_CHARS])


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
