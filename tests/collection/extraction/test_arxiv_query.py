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
        ("cat:cs.AI NOT cat:cs.LG", "cat:cs.AI ANDNOT cat:cs.LG"),
        ("cat:cs.AI and not (ti:a OR ti:b)", "cat:cs.AI ANDNOT (ti:a OR ti:b)"),
        ("cat:cs.AI+AND+NOT+ti:survey", "cat:cs.AI ANDNOT ti:survey"),
        ("ti:attention is not enough", 'ti:"attention is not enough"'),
        ('ti:"NOT gates"', 'ti:"NOT gates"'),
        ("ti:(a OR b)", "ti:(a OR b)"),
    ],
)
def test_a_query_is_sent_as_it_was_meant(typed, sent):
    assert quote_query(typed) == sent


@pytest.mark.parametrize("typed", ['ti:"open', "(cat:cs.AI", "cat:cs.AI) OR (cat:cs.CL"])
def test_an_unbalanced_query_is_refused(typed):
    with pytest.raises(ValueError, match="The query"):
        quote_query(typed)


@pytest.mark.parametrize("typed", ["NOT cat:cs.LG", "ti:a OR NOT ti:b", "ti:a AND (NOT ti:b)"])
def test_not_with_nothing_to_leave_out_from_is_refused(typed):
    with pytest.raises(ValueError, match="NOT needs a term before it"):
        quote_query(typed)
