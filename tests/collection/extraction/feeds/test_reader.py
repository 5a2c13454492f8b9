import pytest

from collection.extraction.documents import UnreadableError
from tests.collection.extraction.feeds.samples import atom, read, rss


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "empty"),
        ("\ufeff \n", "empty"),
        ("<!DOCTYPE html><h1>Down for maintenance</h1>", "web page"),
        (f"<html><body><pre>{rss('<title>An example</title>')}</pre></body></html>", "web page"),
        ("<html><svg><rdf:RDF><cc:Work/></rdf:RDF></svg></html>", "web page"),
        ("%PDF-1.7 <rdf:RDF><rdf:Description/></rdf:RDF>", "is a PDF"),
        ("Too many requests", "not an RSS, Atom or JSON feed"),
        ("[1, 2]", "not an RSS, Atom or JSON feed"),
        ('<opml version="2.0"><body/></opml>', "not an RSS, Atom or JSON feed"),
        ("<error><feed>unknown</feed></error>", "not an RSS or Atom feed"),
        ("<rdf:RDF><Person/></rdf:RDF>", "not an RSS or Atom feed"),
        ('{"items": [{"title": "From some API"}]}', "not a JSON Feed"),
        ("<rss><channel><title>Desk</title>", "cut off before its first entry"),
    ],
)
def test_what_is_not_a_feed_is_refused_with_its_cause(body, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(body)


def test_a_body_that_names_a_local_feed_does_not_open_it(tmp_path):
    (path := tmp_path / "local.xml").write_text(rss("<title>Private</title>"))
    with pytest.raises(UnreadableError):
        read(str(path))


@pytest.mark.parametrize(
    "body",
    [rss(), rss(head=""), atom(), '{"version": "https://jsonfeed.org/version/1", "items": []}'],
)
def test_a_truly_empty_feed_is_no_error(body):
    feed = read(body)
    assert (feed.entries, feed.warning) == ((), "")
