"""Picks out the lines of text that date an article, from those that merely mention a day."""

import re
from collections.abc import Iterable, Iterator

from collection.extraction.pages.byline import MAX_LINE_CHARS
from collection.extraction.pages.features import Feature
from collection.extraction.pages.scan import Scan, covered

REVISION = re.compile(
    r"updat|modif|edited|reviewed|aktualis|geändert|mise? à jour|actualiz|atualiz"
    r"|aggiorna|bijgewerkt",
    re.IGNORECASE,
)
_PUBLICATION = re.compile(
    r"\b(?:publi(?:shed|é|cad[oa])|posted|veröffentlicht|erstellt|erschienen|pubblicato"
    r"|gepubliceerd|opublikowano|publication date)\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d|\d\.\d\d\.\d\d")
_SENTENCE = re.compile(r"(?:\b[a-zß-ÿ]+\W+){5}|[a-z]{3}[.!?]$|\d{4}[.!?]$")
_AS_OF = re.compile(r"\bStand ?[:-]")
_CREDIT = re.compile(r"\(@\w+\)|©|(?:[Ff]|[Pp]h)oto\w*:")  # dates a quoted post or a picture
_SEPARATOR = re.compile(r" [/|·•] |\n")
_GLUED_YEAR = re.compile(r"\b20\d\d(?=[A-Z][a-z]|\d\d?:\d\d)")  # elements set apart only by style
_BARE_DAY = re.compile(r"[\d./-]{8,10}")


def page_lines(scan: Scan) -> Iterator[str]:
    """The short blocks of the whole page, but for comments and what surrounds the post."""
    regions = (region for region, feature in scan.marked.items() if feature is Feature.FOREIGN)
    foreign = covered(len(scan.blocks), regions)
    for block, is_foreign in zip(scan.blocks, foreign, strict=True):
        if not is_foreign and len(block.text) <= MAX_LINE_CHARS:
            yield block.text


def publications(lines: Iterable[str]) -> Iterator[str]:
    """The parts of the lines that may say when the article came out."""
    for line in _dated(lines):
        unrevised, *revised = REVISION.split(line, maxsplit=1)
        yield unrevised
        parts = [part for part in _SEPARATOR.split(unrevised) if _YEAR.search(part)]
        if len(parts) == 1 and parts[0] != unrevised:
            yield parts[0]
        yield from labelled(revised)


def labelled(lines: Iterable[str]) -> Iterator[str]:
    """What follows a word such as "Published"."""
    for line in _dated(lines):
        if label := _PUBLICATION.search(line):
            yield REVISION.split(line[label.end() :], maxsplit=1)[0]


def revisions(lines: Iterable[str]) -> Iterator[str]:
    """What follows a word such as "Updated"."""
    for line in _dated(lines):
        if label := REVISION.search(line) or _AS_OF.search(line):
            yield _SEPARATOR.split(line[label.end() :], maxsplit=1)[0]


def is_bare_day(text: str) -> bool:
    return bool(_BARE_DAY.fullmatch(text))


def _dated(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if _YEAR.search(line) and not _SENTENCE.search(line):
            yield _GLUED_YEAR.sub(r"\g<0> ", _CREDIT.split(line, maxsplit=1)[0])
