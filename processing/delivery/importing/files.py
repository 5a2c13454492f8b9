"""Streams a file's records, each with the line on which it starts."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice
from typing import IO, Any

from pydantic import ValidationError
from w3lib.encoding import read_bom

from processing.delivery.importing import ris
from processing.delivery.importing.schema import ArticleRecord
from processing.text.cleaning import one_line

LONGEST_RECORD = 20_000_000  # characters
DEEPEST_RECORD = 100  # lists and objects within each other
LONGEST_PREAMBLE = 50  # lines before the first record

_UNDECODED = re.compile("[\udc80-\udcff]")

type Lines = Iterator[tuple[int, str]]


class UnreadableFileError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    record: ArticleRecord
    size: int


@dataclass(frozen=True, slots=True)
class Refusal:
    line: int
    cause: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


def read_entries(file: IO[bytes]) -> Iterator[Entry | Refusal]:
    """Raises UnreadableFileError if it is neither JSON Lines nor RIS."""
    lines = _lines(file)
    start = []
    for number, text in islice(lines, LONGEST_PREAMBLE):
        start.append((number, text))
        if ris.starts_record(text):
            records = ris.split_records(chain(start, lines), LONGEST_RECORD)
            return (_entry(number, text, ris.parse) for number, text in records)
        if text.strip() in ("[", "{") or text.lstrip().startswith("[{"):
            raise UnreadableFileError(
                "This is JSON, but not JSON Lines, which has one whole record on each line. "
                "`jq -c '.[]'` converts a list."
            )
        if text.lstrip().startswith("{"):
            return (_entry(number, text, _parse_json) for number, text in chain(start, lines))
    if start:
        raise UnreadableFileError("This file is neither JSON Lines nor RIS.")
    return iter(())


def _lines(file: IO[bytes]) -> Lines:
    """Those that are not blank. One that is too long is cut just past the limit."""
    buffer = BufferedReader(file)  # type: ignore[type-var]
    encoding, _ = read_bom(buffer.peek(4))
    text = TextIOWrapper(buffer, encoding or "utf-8", errors="surrogateescape")
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_RECORD + 1), ""), 1):
            rest = line
            while len(rest) > LONGEST_RECORD and not rest.endswith("\n"):
                rest = text.readline(LONGEST_RECORD + 1)
            if (line := line.lstrip("\ufeff")).strip():
                yield number, line
    except UnicodeError:
        raise UnreadableFileError(f"The file is not valid {text.encoding}.") from None
    finally:
        if not file.closed:
            text.detach().detach()  # the file stays the caller's to close


def _entry(line: int, text: str, parse: Callable[[str], Any]) -> Entry | Refusal:
    if len(text) > LONGEST_RECORD:
        return Refusal(line, f"The record is longer than {LONGEST_RECORD:,} characters.")
    if not text.isascii() and _UNDECODED.search(text):
        return Refusal(line, "The record is not in UTF-8. Save the file as UTF-8.")
    try:
        return Entry(line, ArticleRecord.model_validate(parse(text)), len(text))
    except json.JSONDecodeError as error:
        return Refusal(line, f"It is not valid JSON: {error.msg} (column {error.pos + 1}).")
    except ValidationError as error:
        return Refusal(line, " ".join(map(_fault, error.errors()[:3])))
    except ValueError as error:
        return Refusal(line, one_line(str(error)))
    except RecursionError:
        return Refusal(line, f"The record is nested too deeply: over {DEEPEST_RECORD} levels.")


def _parse_json(text: str) -> Any:
    """The parser goes as deep as the stack allows, which is deeper than what stores the record."""
    values = [record := json.loads(text)]
    for _ in range(DEEPEST_RECORD + 1):
        if not (nests := [value for value in values if isinstance(value, dict | list)]):
            return record
        values = [
            value for nest in nests for value in (nest.values() if isinstance(nest, dict) else nest)
        ]
    raise RecursionError


def _fault(error: Any) -> str:
    key = ".".join(map(str, error["loc"]))
    cause = one_line(error["msg"].removeprefix("Value error, ")).rstrip(".")
    if error["type"] == "missing":
        return f"It has no {key}."
    return one_line(f"{key}: {cause}.") if key else f"{cause[:1].upper()}{cause[1:]}."
