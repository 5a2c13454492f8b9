"""Turns a link as listed into the address that an article is known by."""

import re
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

# Only names that never select content: `ref`, `source` and `p` do on some sites.
_TRACKING = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|medium|source)|at_(?:campaign|medium)|wt[._]z?mc\w*"
    r"|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid|srsltid"
    r"|mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|__hs\w+|_ga|_gl|xtor|ncid|ref_src|vero_id|oly_\w+_id"
    r")(?:=|$)|source=(?:rss-|\w*-{3})",
    re.IGNORECASE,
)
_LOGIN = re.compile(r"^(\w+://)[^/?#]*@")
_SCHEME_AND_WWW = re.compile(r"https?://(?:www\.)?", re.IGNORECASE)
# Most links are like this, and resolving them would change nothing.
_PLAIN_URL = re.compile(
    r"https?://[a-z\d][a-z\d.-]*+(?::[1-5]?[1-9]\d{0,3})?/[\w/.,:=~%+@-]*+(?:\?[\w/.=&%+-]++)?",
    re.ASCII,
)
_WRAPPER = re.compile(
    r"https?://[^?#]+/(?:url|redir(?:ect)?|out|away|l|(?:api)?click)(?:\.\w+|/)?\?(?:[^#]*?&)??"
    r"(?:url|q|u|to|target|dest(?:ination)?)=(https?(?::|%3A)[^&#]+)",
    re.IGNORECASE,
)
_REFRESH = re.compile(
    r"""\s*+[\d.]++[\s;,]++(?:url\s*+=\s*+)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE
)
_PAPER_PATH = re.compile(
    r"/(?:abs|pdf|html)/(?:(?P<new>\d{4}\.\d{4,5})"
    r"|(?P<archive>[a-z-]+)(?:\.[a-z-]+)?/(?P<number>\d{7}))(?:v\d+)?(?:\.pdf)?/?",
    re.IGNORECASE,
)


def absolute_url(link: str, base: str) -> str:
    """The link as an absolute http(s) address, or "" if it is no such thing."""
    link = link.strip()
    if not link or _PLAIN_URL.fullmatch(link):
        return link
    try:
        url = urljoin(base, link)
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return url if usable else ""


def canonical_url(url: str) -> str:
    """The address without login or tracking parameters; for a paper, its abstract page."""
    url = _LOGIN.sub(r"\1", url) if "@" in url else url
    if paper := arxiv_id(url):
        return paper_url(paper)
    if "?" not in url:
        return url
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    return urlunsplit(parts._replace(query=query))


def wrapped_url(url: str) -> str:
    """Where a link such as an alert's /url?q=https://... leads, or "" if it is no such link."""
    wrapper = _WRAPPER.match(url) if "?" in url else None
    return absolute_url(unquote(wrapper[1]), "") if wrapper else ""


@lru_cache(maxsize=8192)  # asked of each link at many steps
def page_address(url: str) -> str:
    """The part of a link that says which page it opens. Stored link keys are made from it."""
    return unquote(_SCHEME_AND_WWW.sub("", url, count=1).partition("#")[0]).rstrip("/")


@lru_cache(maxsize=4096)
def spellings(url: str) -> set[str]:
    """The usual ways to write an address that open the same page."""
    starts = ("http://", "https://", "http://www.", "https://www.")
    return {start + page_address(url) + end for start in starts for end in ("", "/")}


def host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def refresh_target(refresh: str, base: str) -> str:
    """Where a Refresh header or a meta refresh leads, or "" if it only reloads the page."""
    match = _REFRESH.match(refresh)
    url = absolute_url(match[match.lastindex or 0], base) if match else ""
    return "" if url.partition("#")[0] == base.partition("#")[0] else url


def is_arxiv_host(url: str) -> bool:
    if "arxiv.org" not in url.lower():  # asked of every link, and splitting one is slow
        return False
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(".arxiv.org")


def arxiv_id(url: str) -> str:
    """The id of the paper that an address on arXiv leads to, or ""."""
    return arxiv_id_in_path(urlsplit(url).path) if is_arxiv_host(url) else ""


def arxiv_id_in_path(path: str) -> str:
    """The id in a path such as /pdf/math.GT/0309136v2, without version or subject class."""
    if not (match := _PAPER_PATH.fullmatch(path)):
        return ""
    return match["new"] or f"{match['archive'].lower()}/{match['number']}"


def paper_url(paper_id: str) -> str:
    return f"https://arxiv.org/abs/{paper_id}"
