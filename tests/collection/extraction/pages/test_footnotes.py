import pytest

from tests.collection.extraction.pages.samples import TEXT, article, read

CLAIM = "<p>A sack of it costs £40{} at the gate, and rather more in town.</p>"
LINKED = '<sup><a href="#n1">1</a></sup>'
LIST = '<ol><li id="n1">In 2024. <a href="#r1">↩</a></li></ol>'


@pytest.mark.parametrize(
    "body",
    [
        article(CLAIM.format(LINKED) + f'<section class="footnotes">{LIST}</section>'),
        article(CLAIM.format(LINKED) + f"<footer>{LIST}</footer>"),
        article(CLAIM.format(LINKED), after=f"<aside>{LIST}</aside>"),
        article(CLAIM.format(LINKED) + '<p><a name="n1" href="#r1">1</a> In 2024.</p>'),
        article(CLAIM.format("<sup>1</sup>"), after=f'<aside class="footnotes">{LIST}</aside>'),
        article(CLAIM.format("<sup>1</sup>"), after="<footer><sup>1</sup>In 2024.</footer>"),
    ],
)
def test_a_short_footnote_is_kept_once_wherever_it_stands(body):
    text = read(body).text
    assert "£40[1] at" in text
    assert text.endswith(("1] In 2024.", "1. In 2024.", "1 In 2024.")), text
    assert text.count("In 2024.") == 1


def test_a_note_to_boilerplate_is_not_kept():
    after = f"<footer><p>Prices{LINKED}</p>{LIST}</footer>"
    assert read(article(after=after)).text == TEXT


@pytest.mark.parametrize("selectors", [{}, {"content": "article"}])
def test_a_closing_formula_is_kept(selectors):
    body = article('<div><script type="math/tex; mode=display">p = k/n</script></div>')
    assert read(body, selectors=selectors).text.endswith(f"{TEXT}\n\n$p = k/n$")
