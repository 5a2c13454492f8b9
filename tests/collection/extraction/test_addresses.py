import pytest

from collection.extraction.addresses import is_index_sitemap, posts_among, propose_path_prefix

SITE = "https://site.example"
POSTS = ["/blog/tides", "/blog/mills/how-sluices-work", "/blog/2024/05/oats/"]
OTHERS = [
    *("/", "/about", "/pricing", "/docs/start", "/docs/install", "/docs/use", "/docs/help"),
    *("/blog/", "/blog/mills", "/blog/tag/oats", "/blog/author/ann", "/blog/page/2", "/blog/2024"),
    "/blogging-tips",
]
URLS = [SITE + path for path in OTHERS + POSTS]


@pytest.mark.parametrize("prefix", ["/blog/", "blog/"])
def test_sections_tags_authors_and_archives_are_not_posts(prefix):
    assert posts_among(URLS, prefix) == [SITE + path for path in POSTS]


@pytest.mark.parametrize("slug", ["how-sluices-work", "tides"])
def test_a_post_with_a_page_below_it_is_still_a_post(slug):
    urls = [f"{SITE}/{slug}", f"{SITE}/{slug}/drawing"]
    assert urls[0] in posts_among(urls)


def test_a_chosen_section_has_posts_whatever_its_name():
    assert posts_among([f"{SITE}/topics/", f"{SITE}/topics/tides"], "/topics/") == [
        f"{SITE}/topics/tides"
    ]


@pytest.mark.parametrize(
    ("pasted", "prefix"),
    [
        ("/", "/blog/"),
        ("/blog", "/blog/"),
        ("/blog/page/2/", "/blog/"),
        ("/blog/2024/05/oats/", "/blog/"),
        ("/blog/mills/index.html", "/blog/mills/"),
        ("/docs", "/docs/"),
    ],
)
def test_the_proposed_prefix_fits_the_pasted_page(pasted, prefix):
    assert propose_path_prefix(SITE + pasted, URLS) == prefix


def test_posts_at_the_top_of_a_site_need_no_prefix():
    assert propose_path_prefix(f"{SITE}/blog", [f"{SITE}/blog", f"{SITE}/how-sluices-work"]) == ""


@pytest.mark.parametrize(
    ("name", "is_index"),
    [("post_tag-sitemap", True), ("wp-sitemap-users-1", True), ("vintage-posts", False)],
)
def test_parts_of_an_index_that_hold_no_posts_are_told_by_name(name, is_index):
    assert is_index_sitemap(f"{SITE}/{name}.xml") is is_index
