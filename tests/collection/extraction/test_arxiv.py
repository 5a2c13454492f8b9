from datetime import UTC, datetime

import pytest

from collection.extraction.arxiv import read_reply
from collection.extraction.documents import Document, UnreadableError
from collection.extraction.results import ArxivReply, Paper

PAPER = r"""<id>http://arxiv.org/abs/2403.01234v2</id>
  <title>Bounds for $a&lt;b$
    &amp; beyond</title>
  <summary>  We show that $\alpha &lt;b&gt; c$
holds.
</summary>
  <updated>2024-04-01T00:00:00Z</updated><published>2024-03-05T10:00:00Z</published>
  <author><name>A. Author</name><x:affiliation>Sample Desk</x:affiliation></author>
  <link href="https://arxiv.org/abs/2403.01234v2" rel="alternate" type="text/html"/>
  <link href="https://arxiv.org/pdf/2403.01234v2" rel="related" type="application/pdf"/>
  <category term="cs.AI"/><category term="math.CO"/><x:primary_category term="math.CO"/>"""


def reply(*entries, total=40):
    listed = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:x="http://arxiv.org/schemas/atom">
      <totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">{total}</totalResults>
      {listed}</feed>"""


def read(body):
    return read_reply(Document("https://api.example/query", "", body.encode()))


def test_a_paper_is_unwrapped_with_its_tex_intact():
    paper = Paper(
        arxiv_id="2403.01234",
        title="Bounds for $a<b$ & beyond",
        abstract=r"We show that $\alpha <b> c$ holds.",
        authors=("A. Author",),
        published_at=datetime(2024, 3, 5, 10, tzinfo=UTC),
        categories=("math.CO", "cs.AI"),
        pdf_url="https://arxiv.org/pdf/2403.01234v2",
    )
    assert read(reply(PAPER)) == ArxivReply((paper,), received=1, total=40)


def test_an_old_style_id_is_read_whatever_the_host():
    (paper,) = read(reply("<id>http://m.example/abs/math/9501001v1</id><title>0</title>")).papers
    assert (paper.arxiv_id, paper.title, paper.pdf_url) == ("math/9501001", "0", "")


def test_a_stub_is_received_but_is_no_paper():
    result = read(reply("<id>http://arxiv.org/abs/1401.0001v9</id>", "", PAPER))
    assert (len(result.papers), result.received) == (1, 3)


def test_an_empty_page_keeps_its_total():
    assert read(reply()) == ArxivReply((), received=0, total=40)


def test_an_error_reply_raises_arxivs_message():
    error = "<id>https://arxiv.org/api/errors#id</id><title>Error</title><summary>bad id</summary>"
    with pytest.raises(UnreadableError, match="bad id"):
        read(reply(error))


def test_a_paper_titled_error_is_a_paper():
    entry = "<id>http://arxiv.org/abs/2403.01234v1</id><title>Error</title>"
    assert read(reply(entry)).papers[0].title == "Error"


def test_a_reply_cut_short_is_refused():
    with pytest.raises(UnreadableError, match="cut short"):
        read(reply(PAPER, PAPER).removesuffix("</feed>"))


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Rate exceeded.",
        "<html><body>Down for maintenance</body></html>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>A blog</title></feed>',
        reply(total="many"),
        '<!DOCTYPE feed [<!ENTITY n "40">]>' + reply(total="&n;"),
    ],
)
def test_what_is_not_an_api_reply_is_refused(body):
    with pytest.raises(UnreadableError, match="not a reply"):
        read(body)


def test_a_paper_has_its_comment_and_where_it_was_published():
    more = (
        "<x:comment>9 pages</x:comment><x:doi>10.1/x</x:doi><x:journal_ref>Tides 4</x:journal_ref>"
    )
    (paper,) = read(reply(PAPER + more)).papers
    assert (paper.comment, paper.doi, paper.journal_ref) == ("9 pages", "10.1/x", "Tides 4")
