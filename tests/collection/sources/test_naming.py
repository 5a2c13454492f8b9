import pytest
from django.core.exceptions import ValidationError

from collection.models import ARXIV_API
from collection.sources.naming import FreeNames, source_fields
from tests.factories import SourceFactory


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.org", "https://example.org"),
        (" <HTTPS://example.org/feed> ", "https://example.org/feed"),
        ("example.org:8443/blog", "https://example.org:8443/blog"),
        ("//example.org/blog", "https://example.org/blog"),
        ("feed://example.org/rss", "http://example.org/rss"),
        ("feed:https://example.org/rss", "https://example.org/rss"),
        ("localhost:8000/feed", "http://localhost:8000/feed"),
        ("physics.org", "https://physics.org"),
        ("social.example/@desk.rss", "https://social.example/@desk.rss"),
        ("rss.arxiv.org/rss/cs.AI", "https://rss.arxiv.org/rss/cs.AI"),
    ],
)
def test_a_web_address_is_completed_and_taken_for_a_feed(typed, url):
    fields = source_fields(typed)
    assert (fields["source_type"], fields["url"]) == ("rss", url)


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        ("arxiv:cs.AI", "cat:cs.AI"),
        ("arXiv: CS.ai", "cat:cs.AI"),
        ("stat.ML", "cat:stat.ML"),
        ("hep-th", "cat:hep-th"),
        ("arxiv:math-ph", "cat:math-ph"),
        ("arxiv:cs", "cat:cs.*"),
        ("arxiv:cs.AI, cond-mat.str-el", "cat:cs.AI OR cat:cond-mat.str-el"),
        ("arxiv:cat:cs.AI AND ti:agents", "cat:cs.AI AND ti:agents"),
        ("arxiv.org/list/cs.CL/recent?show=50", "cat:cs.CL"),
        ("http://export.arxiv.org/api/query?search_query=cat:cs.AI&start=5", "cat:cs.AI"),
    ],
)
def test_arxiv_is_recognised_however_it_is_written(typed, query):
    fields = source_fields(typed)
    assert fields["source_type"] == "arxiv"
    assert (fields["url"], fields["arxiv_query"]) == (ARXIV_API, query)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("", "web address"),
        ("field notes", "web address"),
        ("notes", "web address"),
        ("desk@example.org", "web address"),
        ("ftp://example.org/feed", "web address"),
        ("javascript:alert(1)", "web address"),
        ("http://[broken", "web address"),
        ("example.org/a\0b", "web address"),
        ("example.org/" + "a" * 2000, "longer than"),
        ("arxiv:", "not an arXiv category"),
        ("arxiv:biology", "not an arXiv category"),
        ('arxiv:ti:"open', "never closed"),
        ("arxiv:2613.00001", "single paper"),
        ("arxiv.org/abs/2613.00001v2", "single paper"),
    ],
)
def test_anything_else_is_refused_with_the_reason(typed, reason):
    with pytest.raises(ValidationError, match=reason):
        source_fields(typed)


def test_clashing_names_get_a_suffix_from_one_query(db, django_assert_num_queries):
    SourceFactory(source="École")
    SourceFactory(source="école (3)")
    with django_assert_num_queries(1):
        names = FreeNames()
        taken = [names.take(name) for name in ("ÉCOLE", "École", "Other\n")]
    assert taken == ["ÉCOLE (2)", "École (4)", "Other"]


def test_a_suffix_fits_within_the_longest_name():
    names = FreeNames([])
    assert [len(names.take("a" * 300)) for _ in range(2)] == [200, 200]
