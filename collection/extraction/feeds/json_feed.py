"""Reads JSON Feed 1.0 and 1.1. A value of the wrong type counts as absent."""

import json
from typing import Any

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.entries import make_entry
from collection.extraction.feeds.link_posts import FeedItem, mark_link_posts
from collection.extraction.feeds.text import PLAIN_BY_DEFAULT, body_text, label_text, tidy_lines
from collection.extraction.results import ParsedFeed
from processing.text.cleaning import storable
from processing.text.links import absolute_url

type JsonObject = dict[str, Any]


def read_json_feed(text: str, url: str) -> ParsedFeed:
    feed = _load(text)
    if "jsonfeed.org" not in _string(feed, "version") or not isinstance(feed.get("items"), list):
        raise UnreadableError("The response is JSON, but not a JSON Feed.")
    authors = _authors(feed)
    site_url = absolute_url(_string(feed, "home_page_url"), url)
    items = [_item(item, url, authors) for item in _objects(feed["items"])]
    return ParsedFeed(
        title=label_text(_string(feed, "title")),
        site_url=site_url,
        entries=mark_link_posts(items, (site_url, url)),
        next_page=absolute_url(_string(feed, "next_url"), url),
    )


def _load(text: str) -> JsonObject:
    try:
        # Numbers are kept as written, because some feeds use them as ids.
        feed: JsonObject = json.loads(text, strict=False, parse_int=str, parse_float=str)
    except RecursionError as error:
        raise UnreadableError("The response is JSON that is nested too deeply.") from error
    except ValueError as error:
        raise UnreadableError(
            f"The response is JSON that is cut off or damaged ({error})."
        ) from error
    return feed


def _item(item: JsonObject, base: str, feed_authors: list[str]) -> FeedItem:
    guid = _string(item, "id")
    link = _string(item, "url") or _string(item, "external_url")
    url = absolute_url(link, base) if link else absolute_url(guid, "")
    content = body_text(_string(item, "content_html")) or tidy_lines(_string(item, "content_text"))
    entry = make_entry(
        url=url,
        guid=guid,
        title=label_text(_string(item, "title")),
        description=body_text(_string(item, "summary"), PLAIN_BY_DEFAULT),
        contents=[content],
        date=_string(item, "date_published") or _string(item, "date_modified"),
        authors=_authors(item) or feed_authors,
        link_types=(
            _string(attachment, "mime_type")
            for attachment in _objects(item.get("attachments"))
            if _string(attachment, "url") == link
        ),
    )
    return FeedItem(entry, [absolute_url(guid, "")], "<blockquote" in _string(item, "content_html"))


def _authors(owner: JsonObject) -> list[str]:
    people = _objects(owner.get("authors")) or _objects([owner.get("author")])
    return [_string(person, "name") for person in people]


def _string(owner: JsonObject, key: str) -> str:
    value = owner.get(key)
    return storable(value.replace("\r\n", "\n")).strip() if isinstance(value, str) else ""


def _objects(values: object) -> list[JsonObject]:
    return [v for v in values if isinstance(v, dict)] if isinstance(values, list) else []
