import pytest

from processing.search import snippets_for
from processing.search.query import parse
from processing.search.snippets import LENGTH, STRETCH, around_matches
from tests.factories import AnalysisFactory, ArxivMetadataFactory


def marked(snippet):
    return "".join(f"[{text}]" if is_match else text for text, is_match in snippet)


def shown(text, query):
    return marked(around_matches([text], parse(query).wanted))


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("Die Straße zum Café.", "strasse cafe", "Die [Straße] zum [Café]."),
        ("Cats, not bobcats or catsup", "cats", "[Cats], not bobcats or catsup"),
        ("Red,\n\napples or red wine", '"red apples"', "[Red, apples] or red wine"),
        ("Twins and twine", "twin*", "[Twins] and [twine]"),
        ("One two three", '"one two" "two three"', "[One two][ three]"),
        ("<b>C++</b> or C", "c++", "<b>[C++]</b> or C"),
        ("東京都の図書館", "京都", "東[京都]の図書館"),
        ("Nothing here", "otter", ""),
    ],
)
def test_matches_are_marked_in_the_original_spelling(text, query, expected):
    assert shown(text, query) == expected


def test_the_passage_with_most_terms_is_shown_in_whole_words():
    filler = "lorem ipsum " * 300
    snippet = shown(f"otter {filler} an otter and a heron {filler}", "otter heron")
    assert "an [otter] and a [heron]" in snippet
    assert snippet[0] == snippet[-1] == "…"
    assert set(snippet.strip("…").split()) == {
        "lorem",
        "ipsum",
        "an",
        "and",
        "a",
        "[otter]",
        "[heron]",
    }
    assert len(snippet) < LENGTH + 10


def test_a_phrase_is_found_where_two_stretches_meet():
    assert "[river otter]" in shown("x " * (STRETCH // 2 - 3) + "river otter", '"river otter"')


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("query", "expected"),
    [("lasers", "With [lasers]."), ("sound", "[Sound] work."), ("optics", "The abstract.")],
)
def test_the_snippet_comes_from_the_part_that_matched(query, expected):
    paper = ArxivMetadataFactory(
        article__title="Optics", article__content="The abstract.", sections={"A": "With lasers."}
    )
    AnalysisFactory(article=paper.article, summary="Sound work.")
    assert marked(snippets_for([paper.article_id], query)[paper.article_id]) == expected
