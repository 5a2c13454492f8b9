import pytest
from django.core.exceptions import ValidationError

from processing.keywords import KeywordFilter, parse_keywords, validate_keywords


@pytest.mark.parametrize(
    ("keywords", "text", "kept"),
    [
        ([], "anything", True),
        (["AI"], "She said so again", False),
        (["AI"], "An ai-powered plough", True),
        (["rye", "oats"], "Oats are up", True),
        (["cafe"], "Le CAFÉ du coin", True),
        (["Straße"], "STRASSE", True),
        (["łódź"], "A day in Lodz", True),
        (["digital twin"], "A digital\ntwin", True),
        (["digital twin"], "A digital-twin study", True),
        (['"digital twin"'], "A digital twin", True),
        (["digital twin"], "Digital twins", False),
        (["twin*"], "Digital twins", True),
        (["twin*"], "Entwined", False),
        (["c++"], "Modern C++17, and C", True),
        (["c++"], "Plain C", False),
        (["人工智能"], "我们研究人工智能技术", True),
        (["AI"], "生成AIの研究", True),
        (["राम"], "रामायण", False),
        (["-sponsored"], "Plain news", True),
        (["-sponsored"], "Sponsored: news", False),
        (["news", "-sponsored"], "Sponsored: news", False),
    ],
)
def test_matching(keywords, text, kept):
    assert KeywordFilter(keywords).match(text).kept is kept


def test_a_phrase_does_not_span_title_and_summary():
    assert not KeywordFilter(["digital twin"]).match("Going digital", "Twin towns").kept


def test_splitting_marks_the_original_spelling():
    pieces = KeywordFilter(["cafe", "cafe noir", "fin*"]).split("Un Café noir, ﬁnally")
    assert "".join(text for text, _ in pieces) == "Un Café noir, ﬁnally"
    assert "".join(text for text, marked in pieces if marked) == "Café noirﬁnally"


def test_typed_keywords_are_split_and_tidied():
    assert parse_keywords("rye,  winter  wheat\r\n\r\n-ad; rye") == ["rye", "winter wheat", "-ad"]


@pytest.mark.parametrize("keywords", ["rye", [1], ["-"], ["*"], ["r*e"]])
def test_unusable_keywords_are_refused(keywords):
    with pytest.raises(ValidationError):
        validate_keywords(keywords)


def test_a_prefix_inside_one_endless_word_does_not_read_it_again_and_again():
    assert KeywordFilter(["a*"]).match(f"x{'a' * 300_000} apple").matched == ("a*",)
