import pytest

from collection.extraction.arxiv_query import quote_query


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("cat:cs.AI", "cat:cs.AI"),
        ("cat: cs.*", "cat:cs.*"),
        ("digital twin", '"digital twin"'),
        ("ti:digital twin AND cat:cs.AI", 'ti:"digital twin" AND cat:cs.AI'),
        ("abs:“salt and pepper”", 'abs:"salt and pepper"'),
        ("cat:cs.AI and (ti:a or ti:b)", "cat:cs.AI AND (ti:a OR ti:b)"),
        ("cat:cs.AI+ANDNOT+ti:c++", "cat:cs.AI ANDNOT ti:c++"),
        ("ti:(a OR b)", "ti:(a OR b)"),
    ],
)
def test_a_query_is_sent_as_it_was_meant(typed, sent):
    assert quote_query(typed) == sent


@pytest.mark.parametrize("typed", ['ti:"open', "(cat:cs.AI", "cat:cs.AI) OR (cat:cs.CL"])
def test_an_unbalanced_query_is_refused(typed):
    with pytest.raises(ValueError, match="The query"):
        quote_query(typed)
