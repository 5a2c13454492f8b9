"""Reads a reply of arXiv's query API. Unlike a feed, it must be whole, or papers go missing."""

from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from collection.extraction.credits import author_names
from collection.extraction.dates import parse_date
from collection.extraction.documents import Document, UnreadableError
from collection.extraction.results import ArxivReply, Paper
from processing.text.links import absolute_url, arxiv_id_in_path

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_TOTAL_RESULTS = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"
_ERROR_PATH = "/api/errors"
_NOT_A_REPLY = "The answer is not a reply of arXiv's API."


class _ReplyBuilder(TreeBuilder):
    def doctype(self, name: str, public_id: str | None, system_id: str | None) -> None:
        """Web pages and entity bombs have one; the API's replies never do."""
        raise UnreadableError(_NOT_A_REPLY)


def read_reply(document: Document) -> ArxivReply:
    feed = _parse(document.body)
    entries = feed.findall(f"{_ATOM}entry")
    papers = [_paper(entry, document.url) for entry in entries]
    total = _text(feed, _TOTAL_RESULTS)
    if not total.isdecimal() or len(total) > 12:
        raise UnreadableError(_NOT_A_REPLY)
    return ArxivReply(tuple(filter(None, papers)), received=len(entries), total=int(total))


def _parse(body: bytes) -> Element:
    parser = XMLParser(target=_ReplyBuilder())
    try:
        parser.feed(body.lstrip())
        root: Element = parser.close()
    except (ParseError, LookupError, ValueError) as error:  # the last two: an unusable charset
        problem = "arXiv's reply is cut short or damaged." if b"<feed" in body else _NOT_A_REPLY
        raise UnreadableError(problem) from error
    if root.tag != f"{_ATOM}feed":
        raise UnreadableError(_NOT_A_REPLY)
    return root


def _paper(entry: Element, base: str) -> Paper | None:
    """The entry's paper, or None for the untitled stub that stands for an unknown id."""
    path = urlsplit(absolute_url(_text(entry, f"{_ATOM}id"), base)).path
    title, abstract = _text(entry, f"{_ATOM}title"), _text(entry, f"{_ATOM}summary")
    if path.startswith(_ERROR_PATH):
        raise UnreadableError(f"arXiv reported an error: {abstract.rstrip('.') or 'no details'}.")
    if not title or not (arxiv_id := arxiv_id_in_path(path)):
        return None
    names = (_text(author, f"{_ATOM}name") for author in entry.findall(f"{_ATOM}author"))
    return Paper(
        arxiv_id=arxiv_id,
        title=title,
        abstract=abstract,
        authors=author_names(names),
        published_at=parse_date(_text(entry, f"{_ATOM}published")),
        categories=_categories(entry),
        pdf_url=absolute_url(_pdf_link(entry), base),
        comment=_text(entry, f"{_ARXIV}comment"),
        doi=_text(entry, f"{_ARXIV}doi"),
        journal_ref=_text(entry, f"{_ARXIV}journal_ref"),
    )


def _categories(entry: Element) -> tuple[str, ...]:
    """Each category once, the primary one first."""
    elements = entry.findall(f"{_ARXIV}primary_category") + entry.findall(f"{_ATOM}category")
    return tuple(dict.fromkeys(term for element in elements if (term := element.get("term"))))


def _pdf_link(entry: Element) -> str:
    for link in entry.findall(f"{_ATOM}link"):
        if link.get("type") == "application/pdf" or link.get("title") == "pdf":
            return link.get("href", "")
    return ""


def _text(parent: Element, tag: str) -> str:
    return " ".join(parent.findtext(tag, "").split())
