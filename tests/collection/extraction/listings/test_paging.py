import pytest

from collection.extraction.listings.reader import read_listing
from collection.extraction.listings.survey import survey_page

from .pages import SITE, document

POST = '<h2><a href="/next-steps">Next steps</a></h2><a href="/older-trees">Older trees we love</a>'

# The link to newer posts, which page 1 lacks, and the link to older ones.
PAGERS = {
    "rel": ('<a rel="prev" href="{}">a</a>', '<a rel="next" href="{}">b</a>'),
    "reversed classes": (
        '<div class="nav-next"><a href="{}">Newer posts</a></div>',
        '<div class="nav-previous"><a href="{}">Older posts</a></div>',
    ),
    "reversed rel": ('<a rel="next" href="{}">Newer</a>', '<a rel="prev" href="{}">Older</a>'),
    "reversed words": ('<a href="{}">Next »</a>', '<a href="{}">« Previous</a>'),
    "same class": ('<a class="btn" href="{}">Newer</a>', '<a class="btn" href="{}">Older →</a>'),
    "same telling class": (
        '<a class="prev-next" href="{}">Back</a>',
        '<a class="prev-next" href="{}">Next</a>',
    ),
    "arrows": ('<a href="{}">«</a>', '<a href="{}">»</a>'),
    "icons": (
        '<a href="{}"><i class="fa fa-angle-left"></i></a>',
        '<a href="{}"><i class="fa fa-angle-right"></i></a>',
    ),
    "label": ('<a aria-label="Previous" href="{}"></a>', '<a aria-label="Next" href="{}"></a>'),
    "german": ('<a href="{}">Neuere Beiträge</a>', '<a href="{}">Ältere Beiträge</a>'),
    "french": ('<a href="{}">Page précédente</a>', '<a href="{}">Page suivante</a>'),
    "spanish": ('<a href="{}">Anterior</a>', '<a href="{}">Siguiente</a>'),
    "japanese": ('<a href="{}">前へ</a>', '<a href="{}">次へ</a>'),
}
NUMBERED = {
    "current span": ('<span class="current">{0}</span>', '<a href="{1}">{0}</a>'),
    "active item": (
        '<li class="active"><a href="#">{0}</a></li>',
        '<li><a href="{1}">{0}</a></li>',
    ),
    "bold": ("<b>{0}</b> ", '<a href="{1}">{0}</a> '),
}


def path(number):
    return f"/page/{number}/" if number > 1 else "/"


def walk(pager_on):
    """Where the selector suggested on page 1 leads from each of four pages."""
    pages = [
        document(f'{POST}<div class="pagination">{pager_on(n)}</div>', path(n)) for n in range(1, 5)
    ]
    selector = survey_page(pages[0]).next_page
    return [read_listing(p, {"next_page": selector}).next_page.removeprefix(SITE) for p in pages]


@pytest.mark.parametrize(("newer", "older"), PAGERS.values(), ids=PAGERS)
def test_next_page_leads_onward_from_every_page(newer, older):
    def pager_on(n):
        return newer.format(path(n - 1)) * (n > 1) + older.format(path(n + 1)) * (n < 4)

    assert walk(pager_on) == [path(2), path(3), path(4), ""]


@pytest.mark.parametrize(("current", "other"), NUMBERED.values(), ids=NUMBERED)
def test_page_numbers_alone_are_enough(current, other):
    def pager_on(n):
        return "".join((current if i == n else other).format(i, path(i)) for i in range(1, 5))

    assert walk(pager_on) == [path(2), path(3), path(4), ""]


def test_older_posts_may_be_paged_by_date():
    html = '<a class="blog-pager-older-link" href="/search?updated-max=2024">Older Posts</a>'
    assert survey_page(document(html)).next_page == "a.blog-pager-older-link"


@pytest.mark.parametrize(
    "html",
    [
        POST,
        '<a href="/older-adults">Older adults</a>',
        '<nav class="site-nav"><a href="/events/next">Orchard Next</a></nav>',
        '<a class="carousel-next" href="#">Next</a>',
        '<a class="next" href="https://ring.test/page/2">Next</a>',
        '<div class="calendar-nav"><a class="next" href="/2024/04/">Next month</a></div>',
    ],
)
def test_other_links_are_not_taken_for_the_next_page(html):
    assert survey_page(document(html)).next_page == ""
