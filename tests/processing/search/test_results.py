import random

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Article, SearchEntry
from processing.query.filters import ArticleFilter
from processing.search import best, catch_up, matches, postgresql, ranking, snippets_for, sqlite
from processing.search.index import keep_up
from processing.search.query import parse
from tests.factories import AnalysisFactory, ArticleFactory, ArxivMetadataFactory, EventFactory
from tests.processing.search.asking import titles

pytestmark = pytest.mark.django_db


@pytest.fixture
def archive():
    for title, content in {
        "Orchard": "Red apples and green pears grow by the Café Zürich.",
        "Market": "Green apples and red pears are sold here, with e-mail receipts.",
        "Compilers": "Written in C++ for speed.",
        "Kernels": "Written in C for speed.",
        "Tokyo": "東京都に新しい図書館ができた。",
        "Library": "北京大学图书馆今天开放。",
    }.items():
        ArticleFactory(title=title, content=content)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("apples pears", "Market Orchard"),
        ("apples speed", ""),
        ("apple", "Market Orchard"),
        ('"apple"', ""),
        ("apple -receipt", "Orchard"),
        ("e-mails", "Market"),
        ("sold OR grow", "Market Orchard"),
        ("sold or grow", ""),
        ("written sold OR c++", "Compilers"),
        ('"red apples" OR 大学', "Library Orchard"),
        ("(green sold) OR (written c++)", "Compilers Market"),
        ("(grow OR speed) AND (zurich OR c++)", "Compilers Orchard"),
        ("apples NOT sold", "Orchard"),
        ("-(sold OR grow OR 京)", "Compilers Kernels"),
        ('apples -(pears -"red apples")', "Orchard"),
        ('red (sold OR -"green apples")', "Market Orchard"),
        ("OR sold) (apples OR OR", "Market"),
        ('"sold OR grow"', ""),
        ("(" * 500 + "sold", "Market"),
        ('"grow by the cafe"', "Orchard"),
        ('"by the ca*"', ""),
        ('"by the caf*"', "Orchard"),
        ("appl*", "Market Orchard"),
        ('"red app*"', "Orchard"),
        ('"red apples"', "Orchard"),
        ("“green apples”", "Market"),
        ('"red apples', "Market Orchard"),
        ('"orchard red"', ""),
        ("apples -sold", "Orchard"),
        ("apples -rece*", "Orchard"),
        ('apples -"red apples"', "Market"),
        ("apples - sold", "Market"),
        ("+apples +sold", "Market"),
        ("-apples -written", "Library Tokyo"),
        ("CAFE zurich", "Orchard"),
        ("márket", "Market"),
        ("e-mail", "Market"),
        ("c++", "Compilers"),
        ("c -c++", "Kernels"),
        ("AND", "Market Orchard"),
        ("図書館", "Tokyo"),
        ("大学", "Library"),
        ("学大", ""),
        ("京", "Library Tokyo"),
        ("sold\x00", "Market"),
    ],
)
def test_what_a_query_finds(archive, query, expected):
    assert sorted(titles(query)) == expected.split()


def test_anything_typed_is_a_valid_query(archive):
    odd = ["", " ", '"', '""', "-", "*", "'", "\\", "\x00", "\ud800", "%s %", "^", "|", "😀"]
    syntax = ["NEAR(x y)", "words:x", "x:*&!(", "x' OR 1=1 --", "{x}", "x NOT"]
    long = ["x" * 10_000, "x " * 5000, "語" * 10_000, " ".join(map(str, range(2500))), '"' * 9999]
    assert [query for query in odd + syntax + long if titles(query)] == []


def test_a_topic_gathers_what_its_search_finds_however_the_search_is_put_together(archive):
    pieces = ["apple", "sold", '"red apples"', "spe*", "京", "OR", "OR", "NOT", "-", "(", "(", ")"]
    shuffler = random.Random(1)
    catch_up()
    entries = SearchEntry.objects.values_list("article__title", "words")
    for _ in range(40):
        typed = " ".join(shuffler.choices(pieces, k=9)).replace("- ", "-")
        gathered = [title for title, words in entries if (q := parse(typed)) and q.matches(words)]
        assert sorted(titles(typed)) == sorted(gathered), typed


def test_the_deepest_brackets_and_the_most_words_are_within_the_databases_limits(archive):
    nested = "pear OR -(sold fig OR -(" * 20
    assert titles(nested + " OR ".join(["fig"] * 50) + " plum")
    assert titles(
        " OR ".join(f"{a}{b}ches" for a in "abcdefghij" for b in "abcdefghi") + " OR sold"
    )


def test_sections_and_analyses_are_searched_but_not_their_json():
    paper = ArxivMetadataFactory(article__title="Paper", sections={"Method": "We use\nlasers."})
    AnalysisFactory(article=paper.article, summary="Sound", key_points=["Très bon"], tags=["光学"])
    for query in ["method", '"use lasers"', "sound", "tres", "光学"]:
        assert titles(query) == ["Paper"]
    assert titles("nlasers") == titles("u00e8s") == []


def test_a_phrase_is_found_at_the_end_of_a_long_paper():
    filler = " ".join(f"the part{number} of" for number in range(20_000))
    ArxivMetadataFactory(article__title="Paper", sections={"A": filler, "B": "end of the rope"})
    assert titles('"end of the rope"') == ["Paper"]
    assert titles('"rope of the end"') == []


@pytest.mark.parametrize(
    "filler",
    [
        pytest.param(lambda: " ".join(f"ж{n:x}" for n in range(152_000)), id="all different"),
        pytest.param(lambda: "ж" * 999_000, id="one word"),
    ],
)
def test_the_longest_article_is_stored_and_found(filler):
    event = EventFactory(title="Long", content=f"first {filler()} last")
    assert ProcessScrapedArticleUseCase().execute(event) == "new"
    keep_up()
    assert titles("first") == titles("last") == ["Long"]
    assert titles("neither") == []


@pytest.mark.parametrize(
    "typed",
    [" OR ".join(f"a{n}" for n in range(101)), "a " * 101 + "-b", "(" * 6 + "a b) OR c"],
    ids=["alternatives", "an exclusion", "brackets"],
)
def test_a_search_that_would_mean_something_else_if_it_were_cut_is_refused(typed):
    with pytest.raises(ValidationError, match="up to 100 words, and brackets 5 deep"):
        ArticleFilter(search=typed).apply(Article.objects.all())


def test_a_long_passage_is_looked_up_by_its_opening():
    passage = " ".join(f"word{n}" for n in range(300))
    article = ArticleFactory(content=passage)
    assert list(ArticleFilter(search=passage).apply(Article.objects.all())) == [article]


def test_titles_come_first_and_then_texts_that_dwell_on_the_word():
    ArticleFactory(title="Otters", content="A note.")
    ArticleFactory(title="Often", content="Otters swim. Otters dive. Otters sleep.")
    ArticleFactory(title="Once", content="Otters swim. Beavers dive. Herons sleep.")
    assert titles("otters") == ["Otters", "Often", "Once"]


def test_words_that_stand_together_rank_higher():
    ArticleFactory(title="Together", content="the river otter swims")
    ArticleFactory(title="Apart", content="the otter swims river")
    assert titles("river otter") == ["Together", "Apart"]


@pytest.fixture
def small_limits(monkeypatch):
    """A dozen articles then take the paths that a million do."""
    monkeypatch.setattr(ranking, "GROUP", 3)
    monkeypatch.setattr(matches, "FEW_ARTICLES", 4)
    monkeypatch.setattr(matches, "MANY_ARTICLES", 10)
    monkeypatch.setattr(matches, "COMMON", 2)
    for module in (matches, sqlite):
        monkeypatch.setattr(module, "ERA", 2)
    monkeypatch.setattr(postgresql, "_ERA_OF_ENTRY", "(ARRAY[id / 2])")


@pytest.mark.parametrize("kept", [0, 2, 9, 14])
def test_pages_list_each_match_within_the_filter_once(small_limits, kept):
    made = [
        ArticleFactory(title=f"{'Otter' * (n % 3 == 0)} {n}", content="otter") for n in range(14)
    ]
    articles = Article.objects.filter(pk__in=[article.pk for article in made[:kept]])
    pages = [best(articles, "otter", offset=offset, limit=4) for offset in range(0, 20, 4)]
    listed = [Article.objects.get(pk=pk).title for page in pages for pk in page]
    assert listed == titles("otter", articles)
    assert len(listed) == kept


def test_a_list_with_one_old_article_is_searched_in_its_own_eras(small_limits):
    made = [ArticleFactory(title=str(n), content="otter") for n in range(30)]
    articles = Article.objects.filter(pk__in=[article.pk for article in made[:1] + made[-5:]])
    assert sorted(titles("otter", articles)) == ["0", "25", "26", "27", "28", "29"]


def test_an_old_title_outranks_many_newer_texts(small_limits):
    ArticleFactory(title="Otter")
    ArticleFactory.create_batch(7, content="otter")
    assert titles("otter")[0] == "Otter"


def test_the_number_of_queries_does_not_grow_with_the_hits():
    ArxivMetadataFactory.create_batch(8, sections={"A": "otter"})
    catch_up()
    counts = set()
    for limit in (1, 8):
        with CaptureQueriesContext(connection) as queries:
            assert (
                len(snippets_for(best(Article.objects.all(), "otter", limit=limit), "otter"))
                == limit
            )
        counts.add(len(queries))
    assert len(counts) == 1
