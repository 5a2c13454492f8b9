"""Read a PDF into its title and sections."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from collection.extraction.credits import author_names, listed_names
from collection.extraction.documents import Document, UnreadableError
from collection.extraction.pdf.boilerplate import without_boilerplate
from collection.extraction.pdf.file import PdfFile, open_pdf
from collection.extraction.pdf.hyphens import Spelling
from collection.extraction.pdf.lines import BodyType, Line
from collection.extraction.pdf.openings import Opening
from collection.extraction.pdf.outline import find_outline
from collection.extraction.pdf.paragraphs import paragraphs
from collection.extraction.results import Pdf

FRONT_MATTER = "Abstract"  # with the title, the authors and any table of contents
WHOLE_TEXT = "Full text"
MAX_TITLE_LINES = 4
AUTHOR_PAGES = 3

_NOT_A_TITLE = re.compile(r"^(?:untitled$|arxiv:|microsoft word - )|\.(?:pdf|dvi|docx?|tex)$", re.I)


def read_pdf(document: Document) -> Pdf:
    return read_file(open_pdf(document.body))


def read_file(file: PdfFile) -> Pdf:
    lines = without_boilerplate(file.lines)
    if not any(character.isalpha() for line in lines for character in line.text):
        raise UnreadableError("The PDF holds no text; it may be a scan.")
    body = BodyType.of(lines)
    spelling = Spelling(line.text for line in lines)
    outline = find_outline(lines, file.bookmarks, body, spelling)
    title = "" if _NOT_A_TITLE.search(file.title) else file.title
    front = lines[: outline[0].start] if outline else lines
    return Pdf(
        title=title or _printed_title(front, body, spelling),
        sections=_sections(lines, outline, body, spelling),
        authors=_authors(file),
        published_at=file.created_at,
    )


def _authors(file: PdfFile) -> tuple[str, ...]:
    """Those of the stated authors that are printed too: the field often holds a typist's login."""
    printed = " ".join(line.text for line in file.lines if line.page < AUTHOR_PAGES).casefold()
    names = author_names(listed_names(file.author))
    return tuple(name for name in names if " " in name and name.split()[-1].casefold() in printed)


def _sections(
    lines: Sequence[Line], outline: list[Opening], body: BodyType, spelling: Spelling
) -> dict[str, str]:
    if not outline or outline[0].start > 0:
        name = FRONT_MATTER if outline else WHOLE_TEXT
        is_headed = bool(outline) and lines[0].text.title() == name
        outline = [Opening(name, 0, 1 if is_headed else 0), *outline]
    ends = [opening.start for opening in outline[1:]] + [len(lines)]
    sections: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for opening, end in zip(outline, ends, strict=True):
        run_in = [replace(lines[opening.end - 1], text=opening.rest)] if opening.rest else []
        key = opening.name
        while key in sections:
            uses[opening.name] += 1
            key = f"{opening.name} ({uses[opening.name] + 1})"
        sections[key] = "\n\n".join(
            spelling.join([line.text for line in paragraph])
            for paragraph in paragraphs([*run_in, *lines[opening.end : end]], body)
        )
    return sections


def _printed_title(front: Sequence[Line], body: BodyType, spelling: Spelling) -> str:
    """The largest type on the first page, if it is larger than the body's."""
    page = [line for line in front if line.page == 0 and not line.in_figure and len(line.text) > 1]
    first = max(page, key=lambda line: line.face.size, default=None)
    if not first or not body.is_smaller_than(first.face):
        return ""
    title = takewhile(lambda line: line.face == first.face, page[page.index(first) :])
    return spelling.join([line.text for line in title][:MAX_TITLE_LINES])
