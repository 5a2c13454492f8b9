"""Makes an entry from an item's fields, by the same rules for every format."""

import re
from collections.abc import Iterable

from collection.extraction.credits import author_names
from collection.extraction.dates import parse_date
from collection.extraction.feeds.text import first_words, label_text
from collection.extraction.results import Entry
from processing.text.links import absolute_url, wrapped_url

SUMMARY_LENGTH = 500
MADE_TITLE_LENGTH = 80

_MEDIA_FILE = re.compile(
    r"\w+://[^/?#]++[^?#]*\.(?:aac|flac|m4[abv]|mp[34]|og[agv]|opus|wav|wm[av]|avi|m3u8|mkv|mov|mpe?g|webm"
    r"|avif|gif|jpe?g|png|svg|webp)(?:[?#]|$)",
    re.IGNORECASE,
)
_MEDIA_TYPES = ("audio/", "video/", "image/")
_ADDRESS = re.compile(r"(?<!\S)(?:[^\s@]++@[^\s.]++\.|https?://)\S++")


def make_entry(
    *,
    url: str,
    guid: str,
    title: str,
    description: str,
    contents: Iterable[str],
    date: str,
    authors: Iterable[str],
    link_types: Iterable[str],
    original_url: str = "",
) -> Entry:
    """Title and texts come as plain text, and the date and authors as written."""
    text = max((*contents, description), key=len)
    original_url = absolute_url(original_url, "") or url
    original_url = wrapped_url(original_url) or original_url
    return Entry(
        url=url,
        title=title or _made_title(description or text) or url or guid or "Untitled",
        guid=guid,
        summary=description or first_words(text, SUMMARY_LENGTH),
        text=text,
        published_at=parse_date(date),
        authors=author_names(map(_author_name, authors)),
        is_media=bool(url) and _is_media(url, link_types),
        original_url="" if original_url == url else original_url,
    )


def _made_title(text: str) -> str:
    opening = text[: MADE_TITLE_LENGTH * 2]
    return first_words(" ".join(opening.split()), MADE_TITLE_LENGTH)


def _author_name(author: str) -> str:
    """The name in "A. Author", "desk@example.org (A. Author)" or "A. Author <desk@example.org>"."""
    name, addresses = _ADDRESS.subn("", label_text(author))
    name = name.strip()
    return name[1:-1] if addresses and name.startswith("(") and name.endswith(")") else name


def _is_media(url: str, link_types: Iterable[str]) -> bool:
    if any(link_type.lower().startswith(_MEDIA_TYPES) for link_type in link_types):
        return True
    return bool(_MEDIA_FILE.match(url))
