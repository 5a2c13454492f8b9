"""A blog with no feed, before and after its redesign."""

from datetime import UTC, datetime, timedelta

from tests.samples import page, prose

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
