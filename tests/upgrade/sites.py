"""The web as the release saw it."""

from tests.pdfs import heading, make_pdf
from tests.samples import Arxiv, feed, item, listing, page, prose, publish
from tests.server import Reply

TOKEN = "hush-in-the-query"
API_KEY = "hush-in-a-header"
NOTES = ["edited", "modelled", "confirmed", "story", "deleted", "awaiting", "late", "gone"]


def serve(site):
    publish(site, *NOTES, at="/notes")
    site["/posts/late"] = Reply("Try later", 503)
    site["/posts/gone"] = Reply("Gone", 404)

    site["/copy"] = page("Post story", prose("Post story"))
    site["/sponsored"] = page("Sponsored post")
    members = feed(
        item(site.url("/copy"), "Post story", "About story."),
        item(site.url("/posts/awaiting"), "Post awaiting", "About awaiting."),
        item(site.url("/sponsored"), "Sponsored post", "Buy."),
        item(title="No link", description=prose("No link")[0], guid="n1"),
        item("#n2", "Only a fragment", prose("Only a fragment")[0]),
    )
    site["/members"] = lambda request: (
        members
        if (request.headers["X-Api-Key"], request.query.get("token")) == (API_KEY, TOKEN)
        else Reply("Forbidden", 403)
    )

    site["/blog"] = listing("first", older="/blog/2")
    site["/blog/2"] = listing("second")
    for name in ("first", "second"):
        site[f"/posts/{name}"] = page(f"Post {name}")
    publish(site, "orphan", at="/dropped")
    site["/broken"] = Reply("Oops", 500)

    paper = Arxiv(site).add()
    pdf = make_pdf(heading("1 Introduction"), *prose(1), heading("2 Conclusion"), "Zymurgy wins.")
    site[f"/pdf/{paper.id}"] = Reply(pdf, content_type="application/pdf")
