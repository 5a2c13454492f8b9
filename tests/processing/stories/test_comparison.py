import pytest

from processing.models import Article
from processing.stories.comparison import are_copies
from processing.stories.text import Text
from processing.text.words import spaced_words
from tests.processing.stories.prose import Writer

_writer = Writer()
BODY, MORE = _writer.text(200), _writer.text(200)
ONE, OTHER = _writer.text(25), _writer.text(25)
PARTS = [_writer.text(80) for _ in range(5)]


def post(content, title="News", site=1):
    article = Article(title=title, content=content, origin_id=site, url=f"https://{site}.example/a")
    return Text(article, spaced_words(content))


def filled(*words):
    """A post with these words between the parts of one text."""
    return post(" ".join([*map(" ".join, zip(PARTS, words, strict=False)), PARTS[len(words)]]))


COPIES = {
    "other case and punctuation": (post(BODY), post(BODY.upper().replace(" ", ", "))),
    "a new title": (post(BODY, "Council votes on the bridge"), post(BODY, "A span at last", 2)),
    "numbered titles": (post(BODY, "Item 1"), post(BODY, "Item 2")),
    "a new intro": (post(BODY), post(f"{ONE} {BODY}")),
    "a cut and a new intro": (post(f"{BODY} {ONE} {MORE}"), post(f"{OTHER} {BODY} {MORE}")),
    "a reprint's own opening": (post(f"{ONE} {BODY}"), post(f"{OTHER} {BODY}", site=2)),
    "a reprint's corrected figure": (post(f"{BODY} 12 {MORE}"), post(f"{BODY} 13 {MORE}", site=2)),
    "a credit in place of the ending": (
        post(f"{BODY} {ONE}"),
        post(f"{BODY} This story was first published by Sample Desk, and is shown here by leave."),
    ),
    "repetitive text": (
        post(f"{ONE} " * 9),
        post(f"{OTHER} " + f"{ONE} " * 4 + f"x {ONE} " * 5, site=2),
    ),
    "a reprint's one other word": (filled("big"), post(f"{PARTS[0]} large {PARTS[1]}", site=2)),
    "a repost that is edited throughout": (
        filled("big", "fast", "old", "cheap"),
        filled("large", "quick", "aged", "modest"),
    ),
    "paragraphs in another order": (post(f"{BODY} {MORE}"), post(f"{MORE} {BODY}")),
}

LOOK_ALIKES = {
    "one other figure": (post(f"{BODY} 12.5 {MORE}"), post(f"{BODY} 12.7 {MORE}")),
    "other figures at another site": (
        post(f"{BODY} 12 {MORE} 5 {ONE}"),
        post(f"{BODY} 13 {MORE} 6 {ONE}", site=2),
    ),
    "another state": (filled("open"), filled("closed")),
    "a denial": (filled("is safe"), filled("is not safe")),
    "one other word, again and again": (filled(*["wheat"] * 4), filled(*["barley"] * 4)),
    "other names": (
        filled("Oslo", "north", "ferries", "harbour"),
        filled("Lima", "south", "buses", "square"),
    ),
    "another day": (post(f"Report for Monday. {BODY}"), post(f"Report for Friday. {BODY}")),
    "another figure in Chinese": (post(f"{BODY}气温三度{MORE}"), post(f"{BODY}气温五度{MORE}")),
    "another opening": (post(f"{ONE} {BODY}"), post(f"{OTHER} {BODY}")),
    "an opening that quotes the boilerplate": (
        post(f"{ONE} {BODY}"),
        post(f"{BODY[600:780]} {BODY}"),
    ),
    "closes that have a phrase in common": (
        post(f"{BODY} {ONE} for the first time in many years"),
        post(f"{BODY} for the first time in many years {OTHER}"),
    ),
    "another close": (post(f"{BODY} {ONE}"), post(f"{BODY} {OTHER}")),
    "another middle": (post(f"{BODY} {ONE} {MORE}"), post(f"{BODY} {OTHER} {MORE}", site=2)),
    "another opening in a series": (
        post(f"{ONE} {BODY}", "Bulletin 7"),
        post(f"{OTHER} {BODY}", "Bulletin 8", site=2),
    ),
    "paragraphs in different places": (
        post(f"{BODY[:500]} {ONE} {BODY[500:]} {MORE}"),
        post(f"{BODY} {OTHER} {MORE}"),
    ),
    "another city": (post(f"Oslo {BODY}", "Jobs in Oslo"), post(f"Lima {BODY}", "Jobs in Lima")),
    "a version in the title alone": (post(BODY, "Release 2.1"), post(BODY, "Release 2.2")),
    "release notes that accumulate": (
        post(f"Version 7 {BODY}", "Version 7"),
        post(f"Version 8 {ONE} Version 7 {BODY}", "Version 8"),
    ),
    "one notice under two headlines": (
        post(BODY, "Council votes on the bridge"),
        post(f"Harbour ferries stop for winter. {BODY}", "Harbour ferries stop for winter"),
    ),
    "a long quotation": (post(BODY), post(f"{MORE} {BODY} {ONE}", site=2)),
}


@pytest.mark.parametrize("pair", COPIES.values(), ids=COPIES)
def test_copies_are_recognised(pair):
    assert are_copies(*pair)
    assert are_copies(*reversed(pair))


@pytest.mark.parametrize("pair", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_look_alikes_stay_apart(pair):
    assert not are_copies(*pair)
    assert not are_copies(*reversed(pair))
