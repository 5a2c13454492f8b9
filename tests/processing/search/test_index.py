import pytest
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader

from processing.ingest.storage import replace_text
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Analysis, Article, ArxivMetadata, SearchEntry, TextChange
from processing.search import index, postgresql
from tests.factories import (
    AnalysisFactory,
    ArticleFactory,
    ArxivMetadataFactory,
    EventFactory,
    OriginFactory,
)
from tests.processing.search.asking import titles

pytestmark = pytest.mark.django_db


@pytest.fixture
def article():
    article = ArticleFactory(title="Fruit", content="banana")
    assert titles("banana") == ["Fruit"]
    return article


def test_a_collected_paper_is_indexed_as_it_is_stored():
    event = EventFactory(title="Paper", source_type="arxiv", metadata={"sections": {"A": "laser"}})
    ProcessScrapedArticleUseCase().execute(event)
    assert not TextChange.objects.exists()
    assert titles("laser") == ["Paper"]


def test_replaced_text_is_searched_in_place_of_the_old(article):
    replace_text(EventFactory(url=article.url, title="Fruit", content="cherry"))
    assert (titles("banana"), titles("cherry")) == ([], ["Fruit"])


def test_a_queryset_update_is_seen(article):
    Article.objects.update(title="Stone", content="cherry")
    assert (titles("banana"), titles("fruit"), titles("cherry")) == ([], [], ["Stone"])


def test_a_change_that_leaves_the_text_alone_costs_no_indexing(article):
    Article.objects.update(awaiting=False, content="banana")
    AnalysisFactory(article=article).delete()
    assert not TextChange.objects.exists()


def test_bulk_created_articles_are_seen(monkeypatch):
    monkeypatch.setattr("processing.search.index.BATCH", 2)
    Article.objects.bulk_create(
        ArticleFactory.build_batch(5, origin=OriginFactory(), content="fig")
    )
    assert len(titles("fig")) == 5


@pytest.mark.parametrize(
    ("model", "factory", "field", "value"),
    [
        (ArxivMetadata, ArxivMetadataFactory, "sections", lambda word: {"A": word}),
        (Analysis, AnalysisFactory, "summary", lambda word: word),
        (Analysis, AnalysisFactory, "key_points", lambda word: [word]),
        (Analysis, AnalysisFactory, "tags", lambda word: [word]),
    ],
)
def test_bulk_writes_of_sections_and_analyses_are_seen(article, model, factory, field, value):
    model.objects.bulk_create([factory.build(article=article, **{field: value("plum")})])
    assert titles("plum") == ["Fruit"]
    model.objects.update(**{field: value("pear")})
    assert (titles("plum"), titles("pear")) == ([], ["Fruit"])
    model.objects.all().delete()
    assert (titles("pear"), titles("banana")) == ([], ["Fruit"])


def test_a_deleted_article_leaves_the_index_at_the_commit(
    article, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        article.delete()
    assert not SearchEntry.objects.exists()
    assert titles("banana") == []


@pytest.mark.django_db(transaction=True)
def test_a_flush_empties_the_index(article):
    call_command("flush", interactive=False)
    ArticleFactory(title="Stone", content="cherry")
    assert (titles("banana"), titles("cherry")) == ([], ["Stone"])


def migrate(operations, state):
    migration = migrations.Migration("later", "processing")
    migration.operations = operations
    plan = [(migration, False)]
    emit_pre_migrate_signal(0, False, "default", plan=plan)
    with connection.schema_editor() as editor:
        state = migration.apply(state, editor)
    emit_post_migrate_signal(0, False, "default", plan=plan)
    return state


@pytest.mark.django_db(transaction=True)
def test_the_index_outlives_a_migration_that_remakes_the_tables(article):
    ArticleFactory(title="Stone", content="cherry")
    tables = ["article", "analysis", "arxivmetadata", "searchentry", "textchange"]
    extra = models.IntegerField(db_default=1, db_index=True)
    edit = "UPDATE processing_article SET content = 'mango' WHERE title = 'Stone'"
    state = migrate(
        [*(migrations.AddField(name, "extra", extra) for name in tables), migrations.RunSQL(edit)],
        MigrationLoader(connection).project_state(),
    )
    migrate([migrations.RemoveField(name, "extra") for name in tables], state)

    assert (titles("banana"), titles("cherry"), titles("mango")) == (["Fruit"], [], ["Stone"])
    AnalysisFactory(article=article, summary="plum")
    Article.objects.filter(pk=article.pk).update(content="fig")
    assert titles("plum fig -banana") == ["Fruit"]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite indexes at once")
def test_new_entries_are_found_before_and_after_a_worker_indexes_them(monkeypatch):
    monkeypatch.setattr(postgresql, "MOST_WITHOUT_LEXEMES", 1)
    waiting = SearchEntry.objects.filter(lexemes="")
    for _ in range(3):
        ProcessScrapedArticleUseCase().execute(EventFactory(title="Note", content="as of old"))
    assert (waiting.count(), titles('"as of old"')) == (2, ["Note"] * 3)

    index.keep_up()

    assert (waiting.count(), titles('"as of old"')) == (0, ["Note"] * 3)
