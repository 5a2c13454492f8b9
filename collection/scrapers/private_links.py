"""Keeps a source's query string, which often holds its token, out of what others see."""

import re
from urllib.parse import urlsplit

from processing.text.links import page_address

_SECRET = re.compile(
    r"[^=]*(?:token|key|auth(?!or(?!iz))|secret|sig|pass|pwd|session|access|private)[^=]*=.+"
    r"|(?:[^=]*=)?(?=.*\d).{12,}",  # under any name, a long value with a figure in it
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
