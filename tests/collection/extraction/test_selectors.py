import pytest

from collection.extraction.selectors import selector_error


@pytest.mark.parametrize(
    "selector",
    [
        " h2 a ",
        "a.x, li > a",
        'a[href*="//a.test/::"]',
        r".md\:text a",
        'a:-soup-contains("Older")',
    ],
)
def test_sound_css_passes(selector):
    assert selector_error(selector) == ""


@pytest.mark.parametrize(
    ("selector", "advice"),
    [
        (" ", "empty"),
        ('//h2[@class="title"]/a', "XPath"),
        (".//a/@href", "XPath"),
        ("div/h2/a", "XPath"),
        ("a::attr(href)", "Leave out ::attr()"),
        ("h2::text", "Leave out"),
        ("a@href", "Leave out"),
        ("h2::before", "pseudo-element"),
        ("h2:after", "pseudo-element"),
        ('<h2 class="title">', "HTML"),
        ("https://blog.test/", "address"),
        ("a[href=“x”", "not a CSS selector"),
        ("h2 >\n", "not a CSS selector"),
        ("@media print", "not a CSS selector"),
        pytest.param(":is(" * 2_000 + "a" + ")" * 2_000, "selector", id="deep"),
    ],
)
def test_mistake_gets_one_helpful_line(selector, advice):
    error = selector_error(selector)
    assert advice in error
    assert "\n" not in error
