"""Keeps a source's query string, which often holds its token, out of what others see."""

import re
from urllib.parse import urlsplit

from processing.text.links import page_address

_SECRET = re.compile(
    r"[^=]*(?:token|key|auth(?!or(?!iz))|secret|sig|pass|pwd|session|access|private)[^=]*=.+"
    # Under any name, a value that is no plain word or short number. Those may choose the page.
    r"|(?:[^=]*=)?(?:(?=.*\d).{12,}|(?=.*\d)(?=.*[a-z])[a-z\d]{8,})"
    r"|(?:[^=]*=)?[^=]*(?:[a-z]{16}|@|%40|(?-i:[a-z][A-Z]\w*[a-z][A-Z]))[^=]*+=*+",
    re.IGNORECASE,
)


def without_query(url: str) -> str:
    return urlsplit(url)._replace(query="").geturl()


def is_the_source(link: str, source_url: str) -> bool:
    return page_address(link) == page_address(source_url)


def public_link(link: str, source_url: str) -> str:
    """A listed link without whatever it repeats of the source's secrets."""
    if "?" not in source_url or "?" not in link:
        return link
    if is_the_source(link, source_url):
        return without_query(link)
    secrets = {pair for pair in urlsplit(source_url).query.split("&") if _SECRET.fullmatch(pair)}
    parts = urlsplit(link)
    kept = [pair for pair in parts.query.split("&") if pair not in secrets]
    return parts._replace(query="&".join(kept)).geturl() if secrets else link
