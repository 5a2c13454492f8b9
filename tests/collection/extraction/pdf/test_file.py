import subprocess
import sys
from pathlib import Path

import pytest

from collection.extraction.documents import UnreadableError
from collection.extraction.pdf.file import MAX_PAGES
from tests.collection.extraction.pdf.reading import read, sections
from tests.pdfs import NEW_PAGE, make_pdf

SOUND = make_pdf("Beans grew.")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b"<html>Please sign in</html>", "not a PDF"),
        (SOUND[:-200], "cut short"),
        (SOUND + b"9 0 obj\n<< /Length", "cut short"),
        (b"%PDF-1.7\nnothing of use\n%%EOF", "damaged"),
        (make_pdf("Beans grew.", password="secret"), "needs a password"),
        (make_pdf(), "no text"),
        (make_pdf(stamp="arXiv:2601.00001v1 [cs.CL] 5 Jan 2026"), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(body, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(body)


def test_too_many_pages_are_refused():
    with pytest.raises(UnreadableError, match=f"{MAX_PAGES + 1} pages; the limit is {MAX_PAGES}"):
        sections(*[NEW_PAGE] * MAX_PAGES)


@pytest.mark.parametrize(
    "body",
    [make_pdf("Beans grew.", password=""), b"\xef\xbb\xbf\n" + SOUND, SOUND + b"\0" * 2000],
    ids=["empty password", "bytes before", "bytes after"],
)
def test_a_file_that_viewers_open_is_read(body):
    assert read(body) == read(SOUND)


def test_flaws_that_pypdf_works_around_are_not_logged():
    # In a process of its own, where pytest has not taken over logging.
    program = (
        "import logging; logging.basicConfig()\n"
        "from tests.collection.extraction.pdf.reading import make_pdf, read\n"
        "print(read(b'\\n' + make_pdf('Beans grew.')).sections)"
    )
    root = Path(__file__).parents[4]
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=root)
    assert (run.stdout.strip(), run.stderr) == ("{'Full text': 'Beans grew.'}", "")
