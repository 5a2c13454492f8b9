"""A plain list of addresses, one a line, with # for comments."""

import re
from io import StringIO

from collection.sources.transfer.rows import RawRow, SourceFile, UnreadableFileError, within_limit

_COMMENT = re.compile(r"(?:^|\s)#.*")
_ARXIV_QUERY = ("arxiv:", "cat:")  # these may hold spaces and commas
_SEPARATOR_BEFORE_ANY_QUERY = re.compile(r"[^?]*?[\t,;|]")


def read(text: str) -> SourceFile:
    typed = (_COMMENT.sub("", line).strip() for line in StringIO(text, newline=None))
    lines = dict(within_limit((number, line) for number, line in enumerate(typed, 1) if line))
    if lines and all(map(_has_columns, lines.values())):
        raise UnreadableFileError(
            "This looks like a table, but no header names its columns. "
            "Add a first row that calls the column of addresses “url”."
        )
    return SourceFile([_row(f"Line {number}", line) for number, line in lines.items()])


def _has_columns(line: str) -> bool:
    return bool(_SEPARATOR_BEFORE_ANY_QUERY.match(line)) and not _is_query(line)


def _is_query(line: str) -> bool:
    return line.lstrip('"').lower().startswith(_ARXIV_QUERY)


def _row(place: str, line: str) -> RawRow:
    if line[0] == line[-1] == '"':  # as a spreadsheet saves a single column
        line = line[1:-1].replace('""', '"')
    if len(line.split()) > 1 and not _is_query(line):
        return RawRow(place, {"url": line}, problem="It is not one address: it has a space in it.")
    return RawRow(place, {"url": line})
