from io import BytesIO

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ContentStream, DecodedStreamObject, DictionaryObject, NameObject

from tests.collection.extraction.pdf.reading import PROSE, read, with_prose
from tests.pdfs import heading, make_pdf


def redrawn(body, more, *, figure="", encoding=""):
    """The PDF with `more` drawn on its first page, where `/Figure Do` draws the figure."""
    writer = PdfWriter(BytesIO(body))
    page = writer.pages[0]
    form = DecodedStreamObject()
    form.set_data(figure.encode())
    form[NameObject("/Subtype")] = NameObject("/Form")
    form[NameObject("/Resources")] = DictionaryObject(page["/Resources"])
    if encoding:
        form[NameObject("/Filter")] = NameObject(encoding)
    drawings = DictionaryObject({NameObject("/Figure"): writer._add_object(form)})
    page["/Resources"][NameObject("/XObject")] = drawings
    content = ContentStream(None, writer)
    content.set_data(page["/Contents"].get_data() + f"\n{more}".encode())
    page.replace_contents(content)
    file = BytesIO()
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "pieces",
    [
        "(W) 80 (e) -333 (gr) -20 (ew)",
        "(b) -50 (e) -50 (a) -50 (ns) -300 (up)",
        "(a) -50 (n) -50 (d) -50",
    ],
)
def test_kerned_words_read_as_in_pypdf(pieces):
    body = redrawn(make_pdf(), f"BT /Times-Roman 10 Tf 72 700 Td [{pieces}] TJ ET")
    assert read(body).sections == {"Full text": PdfReader(BytesIO(body)).pages[0].extract_text()}


def test_words_in_a_figure_are_kept_but_are_not_headings():
    paper = make_pdf(*with_prose(heading("1 Introduction"), heading("2 Soil")))
    label = "BT /Times-Bold 12 Tf 72 100 Td (3 Beds) Tj ET"
    found = read(redrawn(paper, "/Figure Do", figure=label)).sections
    assert found == {"Introduction": PROSE.strip(), "Soil": f"{PROSE.strip()}\n\n3 Beds"}


def test_a_page_that_is_one_embedded_drawing_has_headings():
    page = "BT /Times-Roman 10 Tf 72 700 Td (1 Introduction) Tj 0 -12 Td (Beans grew.) Tj ET"
    found = read(redrawn(make_pdf(), "/Figure Do", figure=page)).sections
    assert found == {"Introduction": "Beans grew."}


def test_a_drawing_without_words_changes_nothing():
    paper = make_pdf(PROSE)
    assert read(redrawn(paper, "/Figure Do", figure="0 0 m 9 9 l S")) == read(paper)


def test_a_damaged_figure_costs_no_text():
    paper = make_pdf(PROSE)
    body = redrawn(paper, "/Figure Do", figure="0 0 m", encoding="/Unheard")
    assert read(body) == read(paper)
