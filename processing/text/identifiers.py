"""Addresses, arXiv ids and DOIs, each as one word that a search index can hold."""

import re
from urllib.parse import unquote

from processing.text.links import arxiv_id_in_path, canonical_url, page_address, paper_url
from processing.text.words import spaced_words

JOINT = "@"  # in no ordinary word
LONGEST = 200  # characters

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s?#]+")
_ARXIV_PREFIX = re.compile(r"^(?:\S*10\.48550/)?arxiv[:.]", re.IGNORECASE)
_ADDRESS = re.compile(r"(?P<scheme>https?://)\S+|(?:[\w-]+\.)+[a-z]{2,}(?:[/:]\S*)?", re.IGNORECASE)


def identifiers(url: str, arxiv_id: object = None, doi: object = None) -> list[str]:
    """Those by which an article is known."""
    found = [_address(url), _doi(unquote(url)), _doi(str(doi or "")), _paper(str(arxiv_id or ""))]
    return list(dict.fromkeys(filter(None, found)))


def typed_identifier(text: str) -> tuple[str, bool]:
    """The identifier that the text is, if any, and whether it stands for all that is below it."""
    if paper := _paper(text):
        return paper, False
    address = _ADDRESS.fullmatch(text) if text.isprintable() and len(text) < 4000 else None
    if (doi := _doi(unquote(text))) and (not address or "doi.org/" in text):
        return doi, False
    if address:
        return _address(text if address["scheme"] else f"http://{text}"), not address["scheme"]
    return "", False


def _address(url: str) -> str:
    try:
        url = canonical_url(url)
    except ValueError:
        return ""
    return _word(page_address(url))


def _paper(text: str) -> str:
    paper = text and arxiv_id_in_path(f"/abs/{_ARXIV_PREFIX.sub('', text)}")
    return paper and _address(paper_url(paper))


def _doi(text: str) -> str:
    return _word(f"doi.org/{found[0]}") if (found := _DOI.search(text)) else ""


def _word(address: str) -> str:
    """Its end is marked, and the host's doubly, so that a prefix stands for all below it."""
    host, _, path = address.partition("/")
    return JOINT.join(["", *spaced_words(host).split(), "", *spaced_words(path).split(), ""])[
        :LONGEST
    ]
