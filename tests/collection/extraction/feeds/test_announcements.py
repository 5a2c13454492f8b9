import pytest

from collection.extraction.results import Announcement
from tests.collection.extraction.feeds.samples import only_entry, rss


def announced(paper="2605.00001v1", kind="new", more=""):
    return only_entry(
        rss(f"""<title>Tides</title><pubDate>Mon, 04 May 2026 00:00:00 -0400</pubDate>
        <description>arXiv:{paper} Announce Type: {kind}
        Abstract: We end a &lt;think&gt; with &lt;/think&gt;.</description>{more}""")
    )


def test_the_text_is_the_abstract_and_the_rest_is_kept_apart():
    entry = announced(
        more="<category>cs.AI</category><category>cs.LG</category><arxiv:DOI>10.1/x</arxiv:DOI>"
        "<arxiv:journal_reference>Tides 4</arxiv:journal_reference>"
    )
    assert entry.text == entry.summary == "We end a <think> with </think>."
    assert entry.announcement == Announcement(
        "2605.00001", "new", ("cs.AI", "cs.LG"), "10.1/x", "Tides 4"
    )


def test_the_authors_are_told_apart():
    credit = r"A. Author (Mill College, Hull), B. Author, Jr., Ren\'e M\"{u}ller"
    entry = announced(more=f"<dc:creator>{credit}</dc:creator>")
    assert entry.authors == ("A. Author", "B. Author, Jr.", "René Müller")


@pytest.mark.parametrize(
    ("paper", "kind", "is_dated"),
    [
        ("2605.00001v1", "new", True),
        ("2604.00001v1", "cross", True),
        ("1706.00001v1", "cross", False),
        ("1706.00001v8", "replace", False),
        ("math/0211001v2", "replace-cross", False),
    ],
)
def test_only_a_new_paper_has_the_date_of_its_announcement(paper, kind, is_dated):
    assert bool(announced(paper, kind).published_at) is is_dated
