"""What people type for a source, as its fields, and a free name for it. No request is made."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from django.core.exceptions import ValidationError

from collection.models import ARXIV_API, ScraperSetting
from collection.models.source import LONGEST_URL
from collection.validators import validate_arxiv_query
from processing.db.names import name_key
from processing.models import SourceType
from processing.text.cleaning import one_line
from processing.text.links import absolute_url, arxiv_id, arxiv_id_in_path, is_arxiv_host, paper_url

LONGEST_NAME = 200
ONE_PAPER = "one_paper"  # the code of a ValidationError

_DIVIDED_ARCHIVES = "astro-ph|cond-mat|cs|econ|eess|math|nlin|physics|q-bio|q-fin|stat"
_WHOLE_ARCHIVES = "gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nucl-(?:ex|th)|quant-ph"
_CATEGORY = re.compile(
    rf"(?P<archive>{_DIVIDED_ARCHIVES})(?:\.(?P<subject>[a-z-]{{2,20}}|\*))?|{_WHOLE_ARCHIVES}",
    re.IGNORECASE,
)
_ENDS_LIKE_A_HOST = re.compile(r"(?!cs\.)[a-z]+\.[a-z]{2,4}")  # physics.org, math.de
_ARXIV_LISTING = re.compile(r"/(?:list|archive|catchup)/([^/]+)")
_ARXIV_ID_PREFIX = re.compile(r"(?:https?://)?(?:(?:dx\.)?doi\.org/)?(?:10\.48550/)?arxiv[:.]\s*")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_FEED_SCHEME = re.compile(r"(?:feed|rss):(?://)?(?=https?://)|((?:feed|rss)://)", re.IGNORECASE)
_LOCAL_HOST = re.compile(r"localhost|[\d.]+|.*:.*")  # these seldom have a certificate
_NOT_AN_ADDRESS = "Enter a web address, such as example.org/blog, or a category, as in arxiv:cs.AI."


class FreeNames:
    """Hands out names that no source has in any letter case. One query serves any number."""

    def __init__(self, taken: Iterable[str] | None = None) -> None:
        if taken is None:
            taken = ScraperSetting.objects.values_list("source", flat=True)
        self._taken = {name_key(name) for name in taken}
        self._clashes: Counter[str] = Counter()

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._taken

    def take(self, wanted: str) -> str:
        """The name itself, else "Name (2)", "Name (3)" and so on."""
        name = stem = one_line(wanted)[:LONGEST_NAME].strip() or "Source"
        while name in self:
            self._clashes[name_key(stem)] += 1
            suffix = f" ({self._clashes[name_key(stem)] + 1})"
            name = stem[: LONGEST_NAME - len(suffix)] + suffix
        self._taken.add(name_key(name))
        return name


def source_fields(typed: str) -> dict[str, Any]:
    """`source`, `source_type`, `url` and `arxiv_query`, as far as the address alone tells.

    Whatever is not arXiv is taken for a feed. A user:password@ stays in `url`, until saving moves
    it. Raises ValidationError, which never repeats a password.
    """
    text = _bare(typed)
    if text.lower().startswith("arxiv:"):
        return _arxiv_fields(_arxiv_query(text.partition(":")[2].strip()))
    if text.startswith("cat:") or (_CATEGORY.fullmatch(text) and not _ENDS_LIKE_A_HOST.match(text)):
        return _arxiv_fields(_arxiv_query(text))
    url = web_address(text)
    parts = urlsplit(url)
    if is_arxiv_host(url) and (listing := _ARXIV_LISTING.match(parts.path)):
        return _arxiv_fields(_arxiv_query(unquote(listing[1])))
    if arxiv_id(url):
        raise _one_paper()
    if parts.path.endswith("/api/query") and "search_query" in dict(parse_qsl(parts.query)):
        return arxiv_api_fields(url)
    name = (parts.hostname or "").removeprefix("www.")
    return {"source": name, "source_type": SourceType.RSS, "url": url, "arxiv_query": ""}


def web_address(typed: str) -> str:
    """A whole http or https address, from one that may lack its scheme or have feed://."""
    url = typed.strip()
    if feed := _FEED_SCHEME.match(url):
        url = ("http://" if feed[1] else "") + url[feed.end() :]
    if not _SCHEME.match(url):
        url = _with_scheme(url.removeprefix("//"))
    if not url.isprintable() or not absolute_url(url, "") or " " in urlsplit(url).netloc:
        raise ValidationError(_NOT_AN_ADDRESS)
    return urlsplit(url).geturl()


def paper_id(typed: str) -> str:
    """From 2401.01234v2, arXiv:hep-th/9901001, a DOI of arXiv's, or any address of the paper."""
    text = typed.strip().lower()
    with suppress(ValidationError):
        if paper := arxiv_id(web_address(text)):
            return paper
    prefix = _ARXIV_ID_PREFIX.match(text)
    return arxiv_id_in_path(f"/abs/{text[prefix.end() if prefix else 0 :].partition(' [')[0]}")


def article_address(typed: str) -> str:
    """A whole address, from a page's, a PDF's or an arXiv id. Raises ValidationError."""
    text = _bare(typed)
    if paper := paper_id(text):
        return paper_url(paper)
    try:
        return web_address(text)
    except ValidationError:
        raise ValidationError("Enter the address of a page or a PDF, or an arXiv id.") from None


def arxiv_api_fields(url: str) -> dict[str, Any]:
    """Parts an address of arXiv's API, or of a mirror, from the query in it."""
    parts = urlsplit(url)
    parameters = dict(parse_qsl(parts.query))
    query = parameters.get("search_query", "")
    validate_arxiv_query(query)
    set_by_runs = {"search_query", "start", "max_results", "sortBy", "sortOrder"}
    rest = urlencode({key: value for key, value in parameters.items() if key not in set_by_runs})
    api = ARXIV_API if is_arxiv_host(url) else parts._replace(query=rest).geturl()
    return _arxiv_fields(query, api)


def _bare(typed: str) -> str:
    text = typed.strip().strip("<>\u200b\ufeff")
    if len(text) > LONGEST_URL:
        raise ValidationError(f"The address is longer than {LONGEST_URL:,} characters.")
    return text


def _with_scheme(bare: str) -> str:
    url = absolute_url(f"https://{bare}", "")
    host = urlsplit(url).hostname or ""
    is_mail = bare.lower().startswith("mailto:") or ("@" in bare and not {":", "/"} & set(bare))
    if _LOCAL_HOST.fullmatch(host):
        return f"http://{bare}"
    return url if "." in host.strip(".") and not is_mail else ""


def _arxiv_fields(query: str, url: str = ARXIV_API) -> dict[str, Any]:
    name = f"arXiv {query.replace('cat:', '')}".strip()[:LONGEST_NAME]
    return {"source": name, "source_type": SourceType.ARXIV, "url": url, "arxiv_query": query}


def _arxiv_query(text: str) -> str:
    """From one category, several joined by commas or plus signs, or a whole query."""
    if arxiv_id_in_path(f"/abs/{text}"):
        raise _one_paper()
    if ":" in text:
        validate_arxiv_query(text)
        return one_line(text)
    return " OR ".join(f"cat:{_category(word)}" for word in re.split(r"[\s,+]+", text))


def _category(word: str) -> str:
    if not (match := _CATEGORY.fullmatch(word.lower())):
        raise ValidationError(
            f"“{one_line(word)}” is not an arXiv category. Write one as in arxiv:cs.AI, "
            "or a query as in arxiv:ti:agents."
        )
    if not match["archive"]:
        return match[0]
    subject = match["subject"] or "*"
    return f"{match['archive']}.{subject.upper() if len(subject) == 2 else subject}"


def _one_paper() -> ValidationError:
    return ValidationError(
        "This is a single paper. To follow its category, enter one such as arxiv:cs.AI.", ONE_PAPER
    )
