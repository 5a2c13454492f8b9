"""Small feeds, pages and arXiv replies, for a test's loopback site to serve."""

import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape

from tests.server import Reply

_WORDS = """barley meadow furrow lantern orchard harrow granary thistle bramble paddock sickle
    hedgerow millstone pasture sheaf stubble tractor windmill weather harvest morning village river
    market cellar ladder basket garden winter summer autumn valley forest bridge chapel""".split()  # noqa: SIM905


def prose(seed, paragraphs=4):
    """Paragraphs that are the same for one seed and unlike those of any other."""
    choose = random.Random(seed).choices
    return [
        " ".join(f"The {' '.join(choose(_WORDS, k=9))}." for _ in range(4))
        for _ in range(paragraphs)
    ]


def page(title, paragraphs=None):
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs or prose(title))
    return (
        f"<html><head><title>{escape(title)}</title></head><body><nav><a href='/'>Home</a></nav>"
        f"<article><h1>{escape(title)}</h1>{body}</article><footer>Imprint</footer></body></html>"
    )


def item(link="", title="", description="", **tags):
    tags = {"title": title, "link": link, "description": description} | tags
    inner = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in tags.items() if text)
    return f"<item>{inner}</item>".replace("<guid>", '<guid isPermaLink="false">')


def feed(*items, built="Mon, 05 Jan 2026 10:00:00 GMT", **headers):
    channel = f"<title>Field Notes</title><lastBuildDate>{built}</lastBuildDate>{''.join(items)}"
    body = f'<?xml version="1.0"?><rss version="2.0"><channel>{channel}</channel></rss>'
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(body, content_type="application/rss+xml", headers=headers)


def publish(site, *names, at="/feed"):
    """A feed on the site that lists a post for each name, at /posts/<name>. Returns its address."""
    for name in names:
        site[f"/posts/{name}"] = page(f"Post {name}")
    site[at] = feed(*(item(site.url(f"/posts/{n}"), f"Post {n}", f"About {n}.") for n in names))
    return site.url(at)


def listing(*names, older=""):
    cards = "".join(f'<div><h2><a href="/posts/{n}">Post {n}</a></h2></div>' for n in names)
    link = f'<a class="older" href="{older}">Older posts</a>' if older else ""
    return f"<html><head><title>Field Notes</title></head><body><main>{cards}</main>{link}</body>"


@dataclass
class Paper:
    id: str
    submitted: datetime
    title: str
    version: int = 1


class Arxiv:
    """An API that honours date ranges and paging, as arXiv's does."""

    def __init__(self, site):
        self.site, self.papers, self.url = site, [], site.url("/api/query")
        site["/api/query"] = self

    def add(self, count=1, days_ago=1):
        first = datetime.now(UTC) - timedelta(days=days_ago)
        for minute in range(count):
            number = len(self.papers) + 1
            submitted = first - timedelta(minutes=minute)
            self.papers.append(Paper(f"2613.{number:05}", submitted, f"Paper {number}"))
        return self.papers[-1]

    def __call__(self, request):
        first, last = re.search(r"\[(\d{12}) TO (\d{12})\]", request.query["search_query"]).groups()
        found = [paper for paper in self.papers if first <= f"{paper.submitted:%Y%m%d%H%M}" <= last]
        found.sort(key=lambda paper: paper.submitted)
        start = int(request.query["start"])
        return self.reply(found[start : start + int(request.query["max_results"])], len(found))

    def reply(self, papers, total):
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/{paper.id}v{paper.version}</id>"
            f"<title>{paper.title}</title><summary>The abstract of {paper.title}.</summary>"
            f"<published>{paper.submitted:%Y-%m-%dT%H:%M:%SZ}</published>"
            "<author><name>A. Author</name></author>"
            f'<link href="{self.site.url(f"/pdf/{paper.id}")}" type="application/pdf"/></entry>'
            for paper in papers
        )
        return Reply(
            '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/">'
            f"<os:totalResults>{total}</os:totalResults>{entries}</feed>",
            content_type="application/atom+xml",
        )
