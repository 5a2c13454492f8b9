import pytest

from collection.extraction.html.fragments import html_to_text

POWER = "<msup><mn>10</mn><mn>6</mn></msup>"
HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
TEX = '<annotation encoding="application/x-tex">10^6</annotation>'


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>5</sup> plants", "10^5 plants"),
        ("10<SUP>&minus;3</SUP> m<sup>2</sup>", "10^−3 m^2"),
        ("2<sup><i>n</i>+1</sup>", "2^(n+1)"),
        ("2<sup>2<sup>3</sup></sup>", "2^(2^3)"),
        ("<b>10</b><!-- --><sup>5</sup>", "10^5"),
        ("$10<sup>6</sup> for 5 metres<sup>2</sup>", "$10^6 for 5 metres^2"),
        ("in 2020<sup>1</sup>", "in 2020[1]"),
        ("1.5<sup>2</sup>", "1.5^2"),
        ("e<sup>rt</sup>", "e^rt"),
        ("dated by <sup>14</sup>C", "dated by ^14C"),
        ("1<sup>1</sup>⁄<sub>2</sub> cups", "1 1⁄2 cups"),
        ("CO<sub>2</sub> and H<sub>2</sub>O", "CO2 and H2O"),
        ("101<sub>2</sub>, log<sub>2</sub>8, x<sub>i</sub>", "101_2, log_(2)8, x_i"),
        ("the 5<sup>th</sup> Mill<sup>®</sup>, M<sup>me</sup>", "the 5th Mill®, Mme"),
        (
            "<sup>Small print is read as any other text.</sup>",
            "Small print is read as any other text.",
        ),
    ],
)
def test_raised_and_lowered_text_keeps_its_value(html, text):
    assert html_to_text(f"<p>{html}</p>") == text


@pytest.mark.parametrize(
    "marker",
    [
        "<sup>1</sup>",
        "<sup>[1]</sup>",
        '<sup><a href="#n1">1</a></sup>',
        '<sup><a href="#n1">[1]</a></sup>',
        '<a href="https://example.org/post#n1"><sup>1</sup></a>',
        '<a class="footnote-anchor" href="#footnote-1">1</a>',
        '<span class="footnote-ref">1</span>',
    ],
)
def test_a_footnote_marker_is_set_apart(marker):
    assert html_to_text(f"<p>It cost £40{marker} a sack.</p>") == "It cost £40[1] a sack."


def test_a_side_note_is_set_apart():
    html = '<p>It cost £40<span class="sidenote">2 more in May.</span> a sack.</p>'
    assert html_to_text(html) == "It cost £40 [2 more in May.] a sack."


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (f"<math>{POWER}</math>", "10^6"),
        (f"3<math>{HALF}</math>", "3 1/2"),
        (f"<math><mn>3</mn>{HALF}</math>", "3 1/2"),
        (
            f"<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow>{POWER}</mfrac></math>",
            "(a+1)/(10^6)",
        ),
        ("<math><msqrt><mn>2</mn></msqrt></math>", "√2"),
        (
            "<math><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable></math>",
            "(1, 2; 3)",
        ),
        (
            f'<span class="katex"><span class="katex-mathml"><math><semantics>{POWER}{TEX}'
            '</semantics></math></span><span class="katex-html">106</span></span>',
            "$10^6$",
        ),
        (
            '<span class="mwe-math-element"><span style="display: none">'
            rf'<math alttext="{{\displaystyle 10^{{6}}}}">{POWER}</math></span>'
            '<img class="mwe-math-fallback-image-inline" alt="10^{6}"></span>',
            "$10^{6}$",
        ),
        (
            f"<mjx-container><mjx-math>106</mjx-math><mjx-assistive-mml><math>{POWER}</math>"
            "</mjx-assistive-mml></mjx-container>",
            "10^6",
        ),
        (
            f'<span class="MathJax_Preview">x</span><span class="MathJax">106<math>{POWER}</math>'
            '</span><script type="math/tex">10^6</script>',
            "$10^6$",
        ),
        ('<script type="math/tex; mode=display">a < b</script>', "$a < b$"),
        ('<img class="latex" alt="N = e^{rt}">', "$N = e^{rt}$"),
        ('<img src="/latex.php?x" alt="N = 2">', "$N = 2$"),
        (r'<img src="/1.png" alt="\(N = 2\)">', "$N = 2$"),
    ],
)
def test_a_formula_is_kept_once(html, text):
    assert html_to_text(f"<p>So {html} holds.</p>") == f"So {text} holds."


def test_a_picture_about_mathematics_is_no_formula():
    assert html_to_text('<p>A<img src="/math-class.jpg" class="wide" alt="A class">.</p>') == "A."
