"""Recognises pages that only lead on to the article, or that wait for a script to fetch it."""

import re

from collection.extraction.pages.reading import SCANT_CHARS, Reading
from collection.extraction.results import ExtractedPage
from processing.text.links import refresh_target

MAX_REDIRECT_CHARS = 600

_REDIRECTING = re.compile(
    r"(?:^|\n|[.!] )(?:redirecting|please wait|you(?: are|'re| will| should)[\w ]{0,20} "
    r"(?:redirected|forwarded|taken to)|if [\w ']{0,30}(?:not|n't) [\w ]{0,20}redirect"
    r"|(?:th(?:is|e) )?(?:page|post|article|document) (?:has )?(?:been )?moved"
    r"|(?:click here|follow this link) (?:if|to continue)|sie werden .{0,40}weitergeleitet)",
    re.IGNORECASE,
)
_LOADING = re.compile(
    r"(?:loading|please wait|wird geladen|chargement|cargando)[\w ]{0,20}\W*", re.IGNORECASE
)
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, main"
_PLACEHOLDERS = "[class*=spinner], [class*=skeleton], [aria-busy=true]"


def refresh_url(page: ExtractedPage, reading: Reading) -> str:
    """Where a meta refresh leads, if the page has no article of its own."""
    if len(page.text) > MAX_REDIRECT_CHARS:
        return ""
    for meta in reading.tree.css("meta[http-equiv=refresh i]"):
        if target := refresh_target(meta.attrs.get("content") or "", reading.url):
            is_for_all = not (meta.parent and meta.parent.tag == "noscript")
            is_bare = is_for_all and _is_bare(page, reading)
            return target if is_bare or not page.text or says_redirect(page, reading) else ""
    return ""


def says_redirect(page: ExtractedPage, reading: Reading) -> bool:
    is_short = len(page.text) <= MAX_REDIRECT_CHARS
    return bool(is_short and _REDIRECTING.search(page.text)) and not _is_a_post(reading)


def awaits_script(page: ExtractedPage, reading: Reading) -> bool:
    """Whether the page has next to no text, and a place for a script to fill."""
    tree, blocks = reading.tree, reading.scan.blocks
    if not _is_bare(page, reading) or not tree.css_first("script"):
        return False
    if page.text and (reading.has_entry_title or page.text != reading.shown_text):
        return False
    mounts = tree.css(_MOUNT_POINTS)
    if any(not mount.text(strip=True) and not mount.css_first("img") for mount in mounts):
        return True
    is_loading = any(_LOADING.fullmatch(block.text) for block in blocks)
    return not blocks or is_loading or tree.css_first(_PLACEHOLDERS) is not None


def _is_bare(page: ExtractedPage, reading: Reading) -> bool:
    if len(page.text) >= SCANT_CHARS or page.matches.get("content"):
        return False
    return not page.text or not (page.matches_entry or _is_a_post(reading))


def _is_a_post(reading: Reading) -> bool:
    return bool(reading.tree.css_first("article p") or reading.dating.published_at)
