"""Small PDFs for tests.

make_pdf("1 Introduction", "A paragraph.", "2 Results", "Another.")  # one font throughout
make_pdf(heading("Introduction"), "A paragraph.", NEW_PAGE, "Another.", title="A Title")
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from textwrap import wrap

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

REGULAR, BOLD, ITALIC = "Times-Roman", "Times-Bold", "Times-Italic"
WIDTH, HEIGHT, MARGIN = 612, 792, 72
LINE_LENGTH = 90
NEW_PAGE = "\f"


@dataclass(frozen=True)
class Text:
    """A paragraph. Its lines break at newlines, and where they grow too long."""

    words: str
    font: str = REGULAR
    size: float = 10
    indent: float = 0
    space_above: float = 8
    lead: str = ""  # italic words that open the first line


def heading(words, size=12):
    return Text(words, BOLD, size, space_above=16)


def make_pdf(
    *paragraphs: str | Text,
    title: str = "",
    bookmarks: Sequence[str] = (),
    running_head: str = "",
    page_numbers: bool = False,
    stamp: str = "",
    password: str | None = None,
) -> bytes:
    """Set Windows-1252 text on as many pages as it needs.

    `title` goes in the file's metadata, and `stamp` up the first page's margin. Each space
    before a bookmark nests it one level deeper.
    """
    writer = PdfWriter()
    for number, drawn in enumerate(_pages(paragraphs), start=1):
        if running_head:
            drawn.insert(0, _draw(Text(running_head), MARGIN, HEIGHT - MARGIN / 2))
        if page_numbers:
            drawn.append(_draw(Text(str(number)), WIDTH / 2, MARGIN / 2))
        if stamp and number == 1:
            drawn.append(f"BT 0 1 -1 0 32 230 Tm {_show(stamp, REGULAR, 20)} ET")
        _add_page(writer, drawn)
    parents = [None]
    for bookmark in bookmarks:
        depth = len(bookmark) - len(bookmark.lstrip())
        item = writer.add_outline_item(title=bookmark.strip(), page_number=0, parent=parents[depth])
        parents[depth + 1 :] = [item]
    if title:
        writer.add_metadata({"/Title": title})
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    file = BytesIO()
    writer.write(file)
    return file.getvalue()


def _pages(paragraphs: Sequence[str | Text]) -> Iterator[list[str]]:
    drawn, y = [], HEIGHT - MARGIN
    for paragraph in paragraphs:
        if paragraph == NEW_PAGE:
            yield drawn
            drawn, y = [], HEIGHT - MARGIN
            continue
        text = Text(paragraph) if isinstance(paragraph, str) else paragraph
        lines = [line for part in text.words.split("\n") for line in wrap(part, LINE_LENGTH)]
        y -= text.space_above
        for index, line in enumerate(lines):
            y -= 1.2 * text.size
            if y < MARGIN:
                yield drawn
                drawn, y = [], HEIGHT - MARGIN - 1.2 * text.size
            lead, indent = ("", 0) if index else (text.lead, text.indent)
            drawn.append(_draw(Text(line, text.font, text.size, lead=lead), MARGIN + indent, y))
    yield drawn


def _draw(line: Text, x: float, y: float) -> str:
    lead = _show(line.lead, ITALIC, line.size) if line.lead else ""
    return f"BT {x} {y:.1f} Td {lead} {_show(line.words, line.font, line.size)} ET"


def _show(words: str, font: str, size: float) -> str:
    return f"/{font} {size} Tf <{words.encode('cp1252').hex()}> Tj"


def _add_page(writer: PdfWriter, drawn: list[str]) -> None:
    page = writer.add_blank_page(WIDTH, HEIGHT)
    fonts = {
        font: {"Type": "Font", "Subtype": "Type1", "BaseFont": font, "Encoding": "WinAnsiEncoding"}
        for font in (REGULAR, BOLD, ITALIC)
    }
    page[NameObject("/Resources")] = _names({"Font": fonts})
    content = ContentStream(None, writer)
    content.set_data("\n".join(drawn).encode())
    page.replace_contents(content)


def _names(value: dict | str) -> DictionaryObject | NameObject:
    if isinstance(value, str):
        return NameObject(f"/{value}")
    return DictionaryObject({_names(key): _names(item) for key, item in value.items()})
