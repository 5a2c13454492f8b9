"""Read a PDF into its title and sections."""

import logging
import re
from io import BytesIO

from pypdf import PdfReader

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.results import Pdf

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(document: Document) -> Pdf:
    try:
        reader = PdfReader(BytesIO(document.body))
        text = "\n".join(page.extract_text() for page in reader.pages).replace("\0", "")
        title = str(reader.metadata.title or "") if reader.metadata else ""
    except Exception as error:
        raise UnreadableError("The PDF is damaged and cannot be read.") from error
    if not text.strip():
        raise UnreadableError("The PDF holds no text; it may be a scan.")
    front, *rest = re.split(r"(?m)^(?:\d{1,2}\.? |(?=References$))([A-Z].{2,60})$", text)
    sections = {"Abstract" if rest else "Text": front.strip()} if front.strip() else {}
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        sections[heading] = f"{sections.get(heading, '')}\n\n{body.strip()}".strip()
    return Pdf(title, sections)
