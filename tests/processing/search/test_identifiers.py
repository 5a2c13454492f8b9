import pytest

from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Alias, Article
from processing.search import catch_up
from processing.search.plurals import other_numbers
from tests.factories import ArticleFactory, EventFactory
from tests.processing.search.asking import titles

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["as stored", "indexed again"])
def archive(request):
    paper = EventFactory(
        title="Paper",
        url="https://arxiv.org/abs/2613.01234",
        source_type="arxiv",
        authors=("Zoë Müller", "Li Wei"),
        metadata={"arxiv_id": "2613.01234", "doi": "10.5555/S0140-6736(20)30183-5"},
    )
    events = [
        paper,
        EventFactory(title="Old", url="https://arxiv.org/abs/hep-th/9901001"),
        EventFactory(title="Post", url="https://www.blog.example/2026/tides?p=12"),
        EventFactory(title="Journal", url="https://journal.example/doi/10.5555/42.7"),
        EventFactory(title="Namesake", url="https://blog.example.test/2026"),
        EventFactory(title="Citing", content="See 2613.01234, as the blog says."),
    ]
    ProcessScrapedArticleUseCase().execute_many(events)
    Alias.objects.add({"https://short.example/x1": events[2].url_hash})
    if request.param == "indexed again":
        Article.objects.exclude(title="Citing").update(content="Other words.")
        catch_up()


def test_an_article_is_found_by_its_authors_ids_and_addresses(archive):
    expected = {
        "zoe muller": ["Paper"],
        '"Li Wei"': ["Paper"],
        '"muller li"': [],
        "2613.01234": ["Paper", "Citing"],
        "arXiv:2613.01234v3": ["Paper"],
        "https://arxiv.org/pdf/2613.01234v2.pdf": ["Paper"],
        "arxiv.org/abs/2613.01234": ["Paper"],
        "https://doi.org/10.48550/arXiv.2613.01234": ["Paper"],
        "2613.01235": [],
        "hep-th/9901001": ["Old"],
        "10.5555/s0140-6736(20)30183-5": ["Paper"],
        "(doi:10.5555/S0140-6736(20)30183-5)": ["Paper"],
        "https://doi.org/10.5555/42.7": ["Journal"],
        "http://blog.example/2026/tides?p=12&utm_source=x#top": ["Post"],
        "https://blog.example/2026/tides?p=1": [],
        "https://short.example/x1": ["Post"],
        "blog.example": ["Post"],
        "blog.example/2026": ["Post"],
        "blog": ["Citing"],
        "tides": [],
        "https://[": [],
    }
    assert {typed: titles(typed) for typed in expected} == expected


def test_changed_authors_are_seen():
    ArticleFactory(title="Post")
    catch_up()
    Article.objects.update(authors=["Okafor"])
    assert titles("okafor") == ["Post"]


@pytest.mark.parametrize(
    "pair",
    "agent/agents llm/llms policy/policies day/days box/boxes class/classes cache/caches "  # noqa: SIM905
    "analysis/analyses index/indices hero/heroes movie/movies woman/women shelf/shelves".split(),
)
def test_a_singular_and_its_plural_find_each_other(pair):
    one, many = pair.split("/")
    assert many in other_numbers(one)
    assert one in other_numbers(many)


@pytest.mark.parametrize("pair", ["new/news", "a/as", "it/its", "plan/planes", "los/loss"])
def test_words_that_only_look_so_do_not(pair):
    one, many = pair.split("/")
    assert many not in other_numbers(one)
    assert one not in other_numbers(many)
