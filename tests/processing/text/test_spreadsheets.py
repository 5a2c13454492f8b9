import csv

import pytest

from processing.text.spreadsheets import csv_line, escape_cell, unescape_cell

FORMULAS = ["=1+1", "==1+1", "+1", "-sponsored", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1"]
PLAIN = ["", "Plain", "a=b", "'tis the season", "'", " indented"]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_becomes_text(text):
    assert escape_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", PLAIN)
def test_plain_text_is_left_alone(text):
    assert escape_cell(text) == text


@pytest.mark.parametrize("text", [*FORMULAS, *PLAIN, "'=1", "''-1", "' =1"])
def test_escaping_is_reversible(text):
    assert unescape_cell(escape_cell(text)) == text


def test_a_cell_typed_without_its_apostrophe_is_read_as_typed():
    assert unescape_cell("-sponsored") == "-sponsored"


def test_a_line_keeps_its_cells_apart():
    line = csv_line(['a "b", c', "x;=1", "=2\n3"])
    assert list(csv.reader([line])) == [['a "b", c', "x;=1", "'=2\n3"]]
    assert '"x;=1"' in line
