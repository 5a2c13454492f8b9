"""A blog with no feed, before and after its redesign."""

import json
from datetime import UTC, datetime, timedelta

from tests.samples import page, prose
from tests.server import Reply

POSTS = {
    "barley": "Why the barley came in late",
    "hedges": "Laying hedges before the frost",
    "orchard": "A new orchard on the north slope",
    "cellar": "Sponsored: shelving for the cellar",
    "mill": "The mill turns again",
}


def index(head="", card='<article class="post"><h2>{link}</h2>{rest}</article>'):
    cards = "".join(
        card.format(
            link=f'<a href="/posts/{name}?utm_source=home">{title}</a>',
            rest=f"<time>{datetime.now(UTC) - timedelta(days=at + 1):%d %B %Y}</time>"
            f"<p>{prose(name)[0][:120]}</p>",
        )
        for at, (name, title) in enumerate(POSTS.items())
    )
    return (
        f"<html><head><title>Field Notes</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
        f'<main>{cards}</main><a class="older" href="/page/2">Older posts</a></body></html>'
    )


def publish_blog(site, head=""):
    """Returns the address of its list of posts."""
    site["/"] = index(head)
    site["/page/2"] = "<html><body><p>That is all.</p></body></html>"
    for name, title in POSTS.items():
        site[f"/posts/{name}"] = page(title)
    return site.url("/")


def redesign(site):
    site["/"] = index(card='<div class="teaser"><h3>{link}</h3>{rest}</div>')


def feed_link(href):
    return f'<link rel="alternate" type="application/rss+xml" href="{href}">'


def publish_article(site, head=""):
    """One article, which links to the blog's other posts."""
    related = "".join(
        f'<li><a href="/posts/{name}">{title}</a></li>' for name, title in POSTS.items()
    )
    article = page("Notes on the harvest", prose("harvest", 8))
    site["/notes-on-the-harvest"] = article.replace("</head>", f"{head}</head>").replace(
        "<footer>", f"<div><h2>More</h2><ul>{related}</ul></div><footer>"
    )
    return site.url("/notes-on-the-harvest")


def publish_app(site, with_sitemap=False):
    """A blog whose list of posts a script builds."""
    site["/blog/"] = (
        '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
    )
    main = index().partition("<body>")[2].replace("/posts/", "/blog/")
    script = f"document.getElementById('root').innerHTML = {json.dumps(main)}"
    site["/app.js"] = Reply(script, content_type="text/javascript")
    for name, title in POSTS.items():
        site[f"/blog/{name}"] = page(title)
    if with_sitemap:
        paths = ["/", "/jobs/shepherd", "/blog/", *(f"/blog/{name}" for name in POSTS)]
        urls = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in paths)
        sitemap = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
        site["/sitemap.xml"] = Reply(sitemap, content_type="application/xml")
    return site.url("/blog/")
