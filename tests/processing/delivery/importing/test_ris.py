from datetime import UTC, datetime

import pytest
import rispy

from processing.models import Article, DeletedArticle
from tests.factories import ArticleFactory, ArxivMetadataFactory
from tests.processing.delivery.deciding import pick
from tests.processing.delivery.exporting import export_lines, exported
from tests.processing.delivery.importing.test_json_lines import run

pytestmark = pytest.mark.django_db

ZOTERO = """TY  - GEN
TI  - Tides in a café
AU  - van Author, A.
AU  - Sample Institute
AB  - First paragraph.
Second paragraph.
DA  - 2024/03/15/
PY  - 2024
DO  - 10.48550/arXiv.2613.00001
UR  - http://arxiv.org/abs/2613.00001v2
Y2  - 2025/01/02/10:00:00
L1  - files/12/paper.pdf
N1  - <p>A note.</p>
KW  - moon
ER  - \n
"""

ENDNOTE = """TY  - JOUR
AU  - Author, B., Jr.
DA  - Mar 15
DO  - https://doi.org/10.5555/a<1>;2
ID  - 7
KW  - moon
sea level
PY  - 2021
ST  - Tides
TI  - Tides over
two lines
UR  - <Go to ISI>://WOS:000000000000001
ER  - \n
"""

SCOPUS = """Scopus
EXPORT DATE: 02 January 2027

TY  - JOUR
AU  - Author, C.
TI  - Tides
PY  - 2020
T2  - Journal of Samples
DO  - 10.5555/sample.3
UR  - https://www.scopus.com/inward/record.uri?eid=2-s2.0-1&partnerID=40
AB  - They rise.
N1  - References: Author, A., (1986) Samples, 56, p. 1518;
Author, B., (1935) Samples, 94, https://doi.org/10.5555/other
FX  - An unknown tag,
continued.
ER  -
"""


def imported(text, **options):
    counts, refusals = run(text.replace("\n", "\r\n"), "utf-8-sig", **options)
    assert (counts.new, refusals) == (1, [])
    return exported()[0]


def test_as_zotero_writes_it():
    record = imported(ZOTERO, verdict="relevant", topic="Sea")
    assert (record["title"], record["url"]) == (
        "Tides in a café",
        "https://arxiv.org/abs/2613.00001",
    )
    assert record["authors"] == ["A. van Author", "Sample Institute"]
    assert record["content"] == "First paragraph.\n\nSecond paragraph."
    assert (record["published_at"][:10], record["topic"]) == ("2024-03-15", "Sea")
    assert record["arxiv"]["arxiv_id"] == "2613.00001"
    assert Article.objects.get().analysis.is_judged  # which is what teaches the ranking


def test_as_endnote_writes_it():
    record = imported(ENDNOTE)
    assert (record["title"], record["authors"]) == ("Tides over two lines", ["B. Author Jr."])
    assert record["url"] == "https://doi.org/10.5555/a%3C1%3E;2"
    assert record["published_at"][:10] == "2021-03-15"
    assert record["metadata"]["subjects"] == ["moon", "sea level"]


def test_as_scopus_writes_it():
    record = imported(SCOPUS)
    assert (record["url"], record["content"]) == ("https://doi.org/10.5555/sample.3", "They rise.")
    assert record["metadata"]["journal"] == "Journal of Samples"


def test_a_collected_paper_is_known_in_a_library():
    ArticleFactory(url="https://arxiv.org/abs/2613.00001")
    counts, _ = run(ZOTERO, verdict="relevant")
    assert (counts.new, counts.known, counts.analyses) == (0, 1, 1)


def test_records_that_cannot_be_used_are_named_by_their_first_line():
    book, cut = "TY  - BOOK\nTI  - No address\nER  - \n", "TY  - JOUR\nTI  - Cut off\n"
    counts, refusals = run(book + cut + ZOTERO + cut)
    assert counts.new == 1
    assert [refusal[:22] for refusal in refusals] == [
        "Line 1: It has neither",
        "Line 4: The record doe",
        "Line 22: The record do",
    ]


def test_the_export_has_what_zotero_reads_and_can_be_imported():
    article = pick(
        "Tides\nER  - ",
        url="https://arxiv.org/abs/2613.00001",
        source="arxiv",
        content="They rise.\nTY  - BOOK",
        authors=["A. B. van Author", "C. Author Jr.", "Institute"],
        published_at=datetime(2026, 3, 4, 12, tzinfo=UTC),
        summary="1 <b> 2",
        tags=["moon", "sea level"],
    )
    ArxivMetadataFactory(article=article, arxiv_id="2613.00001")
    text = "".join(export_lines("ris"))
    assert text.startswith("TY  - JOUR\r\n")
    assert rispy.loads(text) == [
        {
            "type_of_reference": "JOUR",
            "title": "Tides ER -",
            "authors": ["van Author, A. B.", "Author, C., Jr.", "Institute"],
            "secondary_title": "arXiv",
            "year": "2026",
            "date": "2026/03/04/",
            "abstract": "They rise. TY - BOOK",
            "urls": [article.url],
            "doi": "10.48550/arXiv.2613.00001",
            "accession_number": "arXiv:2613.00001",
            "keywords": ["moon", "sea level"],
            "notes": ["1 &lt;b&gt; 2"],
        }
    ]
    article.delete()
    DeletedArticle.objects.all().delete()
    run(text)
    assert exported()[0]["authors"] == article.authors
