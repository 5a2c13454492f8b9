import json
from datetime import UTC, datetime
from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from processing.delivery.importing import files, importer
from processing.delivery.importing.importer import Importer
from processing.events import article_processed
from processing.ingest.memberships import add_sources, add_topics
from processing.models import Alias, Analysis, Article, DeletedArticle, Origin, Topic
from processing.models.revision import Revision
from processing.models.url_hash import UrlHash
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import (
    AnalysisFactory,
    ArticleFactory,
    ArxivMetadataFactory,
    OriginFactory,
    TopicFactory,
    UserFactory,
)
from tests.processing.delivery.exporting import export_lines, exported

pytestmark = pytest.mark.django_db

TIDES = {"url": "https://news.example/tides", "title": "Tides"}
RELEVANT = {"analysis": {"verdict": "relevant"}}


def lines(*records):
    return "".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records)


def run(text, encoding="utf-8", **options):
    work = Importer(**options)
    refusals = [str(refusal) for refusal in work.run(BytesIO(text.encode(encoding)))]
    return work.counts, refusals


def fill_archive():
    user, tides = UserFactory(), TopicFactory(name="Tides")
    paper = ArxivMetadataFactory(
        arxiv_id="2613.00001",
        article__topic=tides,
        article__metadata={"arxiv_id": "2613.00001"},
        article__authors=["A. Author"],
        article__published_at=datetime(2026, 3, 4, 5, 6, tzinfo=UTC),
        authors=["A. Author"],
        pdf_available=True,
        sections={"Zeta": "First.", "Alpha": "Second."},
    ).article
    add_topics([(paper.pk, TopicFactory(name="Moon").pk)])
    add_sources([(paper.pk, OriginFactory().pk)])
    ArticleFactory(story=paper.story)
    decisions.decide(paper, user, Findings("relevant", "Café.", ["One"], ["moon"]))
    ArxivMetadataFactory(article__source="rss", authors=["B. Author"])
    AnalysisFactory(model_name="tiny", verdict="not_relevant")
    decisions.dismiss(Article.objects.filter(pk=ArticleFactory().pk), user)
    for key in "ab":  # entries of a changelog, which share its address
        url = "https://news.example/changes"
        ArticleFactory(url=url, url_hash=UrlHash.from_url(url, key).value)


def test_an_export_comes_back_whole_and_a_second_run_changes_nothing(monkeypatch):
    monkeypatch.setattr(importer, "RECORDS_AT_ONCE", 3)
    fill_archive()
    before, file = exported(), "".join(export_lines("jsonl"))
    for model in (Article, DeletedArticle, Topic, Origin):
        model.objects.all().delete()

    counts, refusals = run(file)
    assert (counts.new, refusals) == (7, [])
    assert exported() == before

    revisions = Revision.objects.count()
    counts, _ = run(file)
    assert (counts.new, counts.known, counts.analyses) == (0, 7, 0)
    assert (exported(), Revision.objects.count()) == (before, revisions)


def test_an_address_and_a_title_are_enough():
    run(lines(TIDES))
    [record] = exported()
    assert (record["title"], record["sources"], record["content"]) == ("Tides", ["Imported"], "")


def test_a_known_article_keeps_its_text_and_gains_the_analysis_and_the_topic():
    ArticleFactory(url=TIDES["url"], content="Kept.")
    run(lines(TIDES | RELEVANT | {"content": "Other."}), topic="Sea")
    [record] = exported()
    assert (record["content"], record["topics"]) == ("Kept.", ["Sea"])
    assert record["analysis"]["to_check"] is False
    assert Analysis.objects.get().saved_at.date() == timezone.now().date()


def test_an_analysis_that_stands_is_kept():
    AnalysisFactory(article__url=TIDES["url"], verdict="not_relevant", model_name="tiny")
    counts, _ = run(lines(TIDES | RELEVANT))
    assert (counts.analyses, Analysis.objects.get().verdict) == (0, "not_relevant")


def test_an_analysis_to_check_is_no_persons():
    run(lines(TIDES | {"analysis": {"verdict": "relevant", "to_check": True}}))
    assert Analysis.objects.get().to_check


def test_an_article_is_known_by_its_alias_and_despite_tracking_or_a_papers_version():
    stored = ArticleFactory(url=TIDES["url"])
    Alias.objects.add({"https://short.example/1": stored.url_hash})
    ArticleFactory(url="https://arxiv.org/abs/2613.00001")
    urls = (
        *("https://short.example/1", f"{stored.url}?utm_source=x"),
        "http://arxiv.org/pdf/2613.00001v2",
    )
    counts, _ = run(lines(*({"url": url, "title": "Again"} for url in urls)))
    assert (counts.new, counts.known) == (0, 3)


def test_a_deleted_article_stays_deleted():
    ArticleFactory(url=TIDES["url"]).delete()
    counts, refusals = run(lines(TIDES))
    assert (counts.deleted, refusals, Article.objects.count()) == (1, [], 0)


def test_an_id_that_is_taken_or_foreign_is_replaced():
    taken = str(ArticleFactory().pk)
    counts, _ = run(
        lines(TIDES | {"id": taken}, {"url": "https://b.example", "title": "B", "id": 7})
    )
    assert counts.new == 2


def test_receivers_hear_of_an_article_only_once_it_has_its_analysis(transactional_db):
    heard = []

    def listen(event, **kwargs):
        heard.append(Analysis.objects.filter(article=event.article.pk).exists())

    article_processed.connect(listen)
    run(lines(TIDES | RELEVANT, TIDES))
    run(lines(TIDES))
    article_processed.disconnect(listen)
    assert heard == [True]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"url": ', "not valid JSON"),
        ("7", "It must be an object."),
        ('{"metadata":' * 101 + "1" + "}" * 101, "nested too deeply: over 100 levels"),
        ('{"metadata":' * 100 + "1" + "}" * 100, "It has no url."),
        ('{"a":' + "[" * 14_000 + "]" * 14_000 + "}", "nested too deeply"),
        ({"title": "No address"}, "It has no url."),
        (TIDES | {"title": " "}, "It has no title."),
        (TIDES | {"url": "javascript:alert(1)"}, "not an http or https address"),
        (TIDES | {"published_at": "01/02/2024"}, "published_at: write the date as 2026-05-29"),
        (TIDES | {"published_at": 2024}, "published_at: write the date"),
        (TIDES | {"analysis": {"verdict": "maybe"}}, "analysis.verdict"),
        (TIDES | {"analysis": {"verdict": "relevant", "tags": ["x" * 101]}}, "tags: Keep each"),
        (TIDES | {"content": "x" * 50_000}, "longer than 30,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_refused_by_line_and_the_others_are_stored(monkeypatch, record, cause):
    monkeypatch.setattr(files, "LONGEST_RECORD", 30_000)
    good = [{"url": f"https://news.example/{n}", "title": "Good"} for n in "ab"]
    counts, [refusal] = run(lines(good[0], "", record, good[1]))
    assert refusal.startswith("Line 3: ")
    assert cause in refusal
    assert (counts.new, counts.refused) == (2, 1)


def test_what_no_database_could_hold_is_taken_out():
    odd = "a\0b\ud800c"
    counts, refusals = run(
        lines(TIDES | {"title": odd, "content": odd, "topic": odd, "metadata": {odd: float("nan")}})
    )
    [record] = exported()
    assert (record["title"], record["content"], record["topic"]) == ("abc",) * 3
    assert (record["metadata"], counts.new, refusals) == ({"abc": None}, 1, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(encoding):
    run('{"url": "https://a.example", "title": "Café"}\r\n\r\n', encoding)
    assert Article.objects.get().title == "Café"


def test_another_encoding_is_refused_and_not_guessed():
    _, refusals = run('{"url": "https://a.example", "title": "Café"}', "cp1252")
    assert refusals == ["Line 1: The record is not in UTF-8. Save the file as UTF-8."]


@pytest.mark.parametrize(("text", "cause"), [("[\n{}]", "not JSON Lines"), ("a,b", "neither")])
def test_another_kind_of_file_is_named(text, cause):
    with pytest.raises(files.UnreadableFileError, match=cause):
        run(text)


def test_the_command_names_refused_lines_and_fails(tmp_path):
    (file := tmp_path / "articles.jsonl").write_text(lines(TIDES, {"title": "No address"}))
    out, errors = StringIO(), StringIO()
    with pytest.raises(CommandError) as failure:
        call_command("import_articles", file, verdict="Not relevant", stdout=out, stderr=errors)
    assert (failure.value.returncode, errors.getvalue()) == (1, "Line 2: It has no url.\n")
    assert out.getvalue() == "Articles: 1 new, 0 known, 1 refused. Analyses added: 1.\n"


@pytest.mark.parametrize("call", [["absent.ris"], ["-", "--verdict=maybe"], ["-", "--topic=null"]])
def test_a_wrong_call_has_its_own_status(call):
    with pytest.raises(CommandError) as failure:
        call_command("import_articles", *call)
    assert failure.value.returncode == 2


def test_copies_that_were_split_apart_stay_apart_with_their_own_verdicts(monkeypatch):
    monkeypatch.setattr(importer, "RECORDS_AT_ONCE", 1)
    text = " ".join(f"word{number}" for number in range(400))
    for verdict in ("relevant", "not_relevant"):
        AnalysisFactory(article__title="Tides", article__content=text, verdict=verdict)
    before, file = exported(), "".join(export_lines("jsonl"))
    for model in (Article, DeletedArticle):
        model.objects.all().delete()
    run(file)
    assert [(r["story"], r["analysis"]["verdict"]) for r in exported()] == [
        (r["story"], r["analysis"]["verdict"]) for r in before
    ]
