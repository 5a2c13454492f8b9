from datetime import UTC, datetime
from io import BytesIO

import pytest
from pypdf import PdfWriter

from tests.collection.extraction.pdf.reading import PROSE, read, sections, with_prose
from tests.pdfs import NEW_PAGE, Text, heading, make_pdf


def test_front_matter_goes_with_the_abstract():
    found = sections("A. Author", "We grew beans.", heading("1 Introduction"), PROSE)
    assert found["Abstract"] == "A. Author\n\nWe grew beans."


def test_the_abstracts_own_heading_is_not_repeated_in_it():
    assert (
        sections("Abstract", "We grew beans.", "1 Introduction", PROSE)["Abstract"]
        == "We grew beans."
    )


def test_a_repeated_heading_loses_no_text():
    found = sections("1 Results", "Beans.", "2 Method", "Digging.", "3 Results", "Peas.")
    assert found == {"Results": "Beans.", "Method": "Digging.", "Results (2)": "Peas."}


def test_text_without_headings_stays_whole():
    assert sections("Things to do.", "1. Dig\n2. Sow\n3. Reap") == {
        "Full text": "Things to do.\n\n1. Dig\n\n2. Sow\n\n3. Reap"
    }


@pytest.mark.parametrize(
    ("metadata", "title"),
    [("Beans", "Beans"), ("", "A Year of Beans"), ("Microsoft Word - a.doc", "A Year of Beans")],
)
def test_the_title_is_the_files_own_or_else_the_largest_type(metadata, title):
    assert read(make_pdf(heading("A Year\nof Beans", 18), PROSE, title=metadata)).title == title


def test_paragraphs_are_parted_by_a_gap_or_an_indent():
    indented = Text(PROSE, indent=15, space_above=0)
    assert sections(PROSE, PROSE, indented)["Full text"].split("\n\n") == [PROSE.strip()] * 3


def test_a_sentence_is_finished_before_the_footnote_that_breaks_into_it():
    start = "When the season was over and the beds had been cleared, we counted the vege-"
    end = "tables that were left in the shed, and found that there were more than we could eat."
    first, footnote = sections(start, Text("1 A note.", size=8), NEW_PAGE, end)["Full text"].split(
        "\n\n"
    )
    assert "we counted the vegetables that" in first
    assert footnote == "1 A note."


@pytest.mark.parametrize("pages", [2, 5])
def test_stamp_running_head_and_page_numbers_are_removed(pages):
    paper = [part for _ in range(pages) for part in (PROSE, NEW_PAGE)][:-1]
    boilerplate = {
        "stamp": "arXiv:2601.00001v2  [cs.CL]  5 Jan 2026",
        "running_head": "Journal of Gardens",
        "page_numbers": True,
    }
    assert sections(*paper, **boilerplate) == sections(*paper)
    assert sections(*paper)["Full text"].count("at dawn") == 6 * pages


def test_headings_that_open_their_pages_are_not_running_heads():
    pages = [[*with_prose(name), NEW_PAGE] for name in ("1 Introduction", "2 Soil", "3 Harvest")]
    found = sections(*(part for page in pages for part in page))
    assert list(found) == ["Introduction", "Soil", "Harvest"]


def test_the_files_date_and_its_printed_authors_are_read():
    writer = PdfWriter(clone_from=BytesIO(make_pdf("By Ann Author and Bo Writer", PROSE)))
    authors = "Ann Author; Bo Writer; Office Typist; Author"
    writer.add_metadata({"/Author": authors, "/CreationDate": "D:20240305110000+01'00'"})
    writer.write(file := BytesIO())
    paper = read(file.getvalue())
    assert paper.authors == ("Ann Author", "Bo Writer")
    assert paper.published_at == datetime(2024, 3, 5, 10, tzinfo=UTC)
