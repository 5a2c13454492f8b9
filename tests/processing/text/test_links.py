import pytest

from processing.text.links import absolute_url, canonical_url, refresh_target


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("?utm_source=rss&p=1&fbclid=x#part", "?p=1#part"),
        ("?source=rss----5e5---4", ""),
        ("?source=collection_home---4------0---", ""),
        ("?ref=main&source=archive&story=12&a=b%20c", "?ref=main&source=archive&story=12&a=b%20c"),
    ],
)
def test_only_tracking_parameters_are_removed(query, kept):
    assert canonical_url(f"https://news.example/a{query}") == f"https://news.example/a{kept}"


@pytest.mark.parametrize(
    ("url", "paper"),
    [
        ("http://arxiv.org/abs/2613.00001v2", "2613.00001"),
        ("https://export.arxiv.org/pdf/0813.0001v1.pdf", "0813.0001"),
        ("https://www.arxiv.org/html/2613.00001v3/#S2", "2613.00001"),
        ("https://arxiv.org/abs/math.GT/0313001v1?context=math", "math/0313001"),
    ],
)
def test_a_paper_has_one_address(url, paper):
    assert canonical_url(url) == f"https://arxiv.org/abs/{paper}"


def test_a_login_is_no_part_of_an_article_s_address():
    assert canonical_url("https://me:p@ss@news.example/@a") == "https://news.example/@a"


def test_another_site_s_abs_page_is_not_a_paper():
    url = "https://notarxiv.org/abs/2613.00001v2"
    assert canonical_url(url) == url


@pytest.mark.parametrize("link", ["", "javascript:go()", "mailto:a@b", "http://[", "//a:port/"])
def test_what_is_not_a_web_address_is_no_link(link):
    assert absolute_url(link, "https://news.example/") == ""


@pytest.mark.parametrize(
    ("refresh", "target"),
    [
        ("0;url=/moved", "https://example.org/moved"),
        (" 2.5 , URL = '/moved' ", "https://example.org/moved"),
        ("0; https://other.example/?a=1;b", "https://other.example/?a=1;b"),
        ("300", ""),
        ("300; url=/here", ""),
        ("0; url=javascript:go()", ""),
    ],
)
def test_a_refresh_leads_to_another_web_page_or_nowhere(refresh, target):
    assert refresh_target(refresh, "https://example.org/here") == target
