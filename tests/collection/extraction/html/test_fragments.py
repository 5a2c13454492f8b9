import pytest

from collection.extraction.html.fragments import html_to_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("", ""),
        ("  Fish &amp;\n chips ", "Fish & chips"),
        ("One.\r\n\r\nTwo.", "One.\n\nTwo."),
        ("a\0b", "ab"),
        ("1 < 2", "1 < 2"),
        ("<h2>Head</h2><p>One\n two</p>three", "Head\n\nOne two\n\nthree"),
        ("<p>un<b>broken</b> <i>and</i> <i>spaced</i></p>", "unbroken and spaced"),
        ("a <br> b<br><br><br><br>c", "a\nb\n\nc"),
        ("<p>a&nbsp; b</p><p>&nbsp;</p>", "a b"),
        ("<script>x()</script><style>p{}</style><!-- c -->Shown", "Shown"),
        ('<nav><a href="/">Home</a></nav><p class="ad">Buy</p>', "Home\n\nBuy"),
    ],
)
def test_text_is_kept_whole_and_set_in_paragraphs(html, text):
    assert html_to_text(html) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<ul><li>a<li>b</ul><p>c", "- a\n- b\n\nc"),
        ("<ol start=9><li><p>a</p><li>b<ul><li>c</ul><li>d</ol>", "9. a\n10. b\n  - c\n11. d"),
        ("<ul><li></li></ul><p>a", "a"),
        ("<li>a</li>", "- a"),
    ],
)
def test_each_list_item_has_a_line(html, text):
    assert html_to_text(html) == text


def test_each_table_row_has_a_line_and_keeps_its_columns():
    html = "<table><tr><th>Day<th>Low<th>High<tr><td><p>Mon</p><td></td><td>4<br>m</table>"
    assert html_to_text(html) == "Day | Low | High\nMon |  | 4 m"


def test_a_table_that_arranges_the_page_gives_paragraphs():
    html = f"<table><tr><td>Side<td>{'<p>Text</p>' * 5}</table>"
    assert html_to_text(html) == "Side" + "\n\nText" * 5


@pytest.mark.parametrize(
    "code",
    [
        "\n<code><span>if</span> a:\n    <b>b</b>  = 1\n\nc\n</code>",
        "if a:<br>&nbsp;&nbsp;&nbsp;&nbsp;b  = 1<br><br>c",
        "<div>if a:</div><div>    b  = 1</div><div><br></div><div>c</div>",
        "<div>if a:</div><div>    b  = 1</div><div></div><div>c</div>",
    ],
)
def test_code_keeps_its_lines_and_indentation(code):
    assert html_to_text(f"<pre>{code}</pre><p>x  y") == "if a:\n    b  = 1\n\nc\n\nx y"
