import pytest

from collection.extraction.documents import UnreadableError
from collection.extraction.html.fragments import html_to_text
from collection.extraction.html.tree import MAX_DEPTH, check_nesting
from tests.collection.extraction.pages.samples import TEXT, article, read

TOO_MANY = MAX_DEPTH + 100


@pytest.mark.parametrize(
    "opening",
    ["<div>", "<B>", "<ul><li>", "<table><tr><td>", "<div/>", "<div></i>", "<i><div></i>"],
)
def test_absurd_nesting_is_refused(opening):
    with pytest.raises(UnreadableError, match="nested more than 5,000 deep"):
        check_nesting(opening.encode() * TOO_MANY)


def test_both_readers_refuse_it():
    with pytest.raises(UnreadableError):
        read("<div>" * 50_000)
    with pytest.raises(UnreadableError):
        html_to_text("<div>" * 50_000)


@pytest.mark.parametrize(
    "sloppy",
    ["<p>a", "<li><font>a", "<tr><td>a<td>b", "<br><img>", "<div><span>a</div>", "<path/>"],
)
def test_omitted_end_tags_are_not_depth(sloppy):
    assert html_to_text(f"{sloppy * TOO_MANY}<p>End").endswith("End")


def test_tags_in_scripts_and_comments_are_not_depth():
    tags = "<div>" * TOO_MANY
    assert html_to_text(f"<script>{tags}</script><!--{tags}-->End") == "End"


def test_a_page_deeper_than_python_recurses_is_read():
    assert read("<div>" * 2000 + article()).text == TEXT
