"""Article lists that a feed reader can follow."""

from dataclasses import asdict
from urllib.parse import urlencode

from django.core.exceptions import ValidationError

from processing.delivery import atom
from processing.delivery.records import records
from processing.models import Origin, Topic
from processing.models.feed import Feed
from processing.models.topic import NO_TOPIC
from processing.query.filters import ArticleFilter
from processing.query.paging import Cursor, Order, Walk
from processing.query.values import ids_named

ENTRIES_TO_A_PAGE = 50
LONGEST_TEXT = 100_000


def stored_filters(wanted: ArticleFilter) -> dict[str, str]:
    """With ids for names, so that a feed outlasts a renaming. Raises ValidationError."""
    Walk(wanted, Order.NEWEST).listed  # noqa: B018
    filters = {name: str(value) for name, value in asdict(wanted).items() if value}
    if wanted.topic and wanted.topic.strip().lower() != NO_TOPIC:
        filters["topic"] = str(wanted.scope)
    if wanted.source and len(origins := ids_named(Origin, wanted.source)) == 1:
        filters["source"] = str(origins[0])
    return filters


def describe(filters: dict[str, str]) -> str:
    """Such as "status: relevant, topic: Tides"."""
    shown = dict(filters)
    for name, model in (("topic", Topic), ("source", Origin)):
        if name in shown and shown[name] != NO_TOPIC:
            try:
                shown[name] = str(model.objects.filter(pk__in=ids_named(model, shown[name]))[0])
            except ValidationError:
                shown[name] = "one that was deleted"
    parts = (f"{name.replace('_', ' ')}: {value}" for name, value in shown.items())
    return ", ".join(parts) or "all articles"


def page_of(feed: Feed, address: str, cursor: str = "") -> str:
    """The latest entries, or those before the cursor. Raises ValidationError."""
    wanted = ArticleFilter(**feed.filters)
    of_picks = atom.lists_picks(wanted)
    walk = Walk(wanted, Order.DECIDED if of_picks else Order.OLDEST, once_per_story=True)
    after = Cursor.parse(cursor) if cursor else None
    found = walk.places(after, ENTRIES_TO_A_PAGE + 1, backwards=True)
    shown = found[:ENTRIES_TO_A_PAGE]
    links = {"self": f"{address}?{urlencode({'before': cursor})}" if cursor else address}
    if len(found) > len(shown):  # as RFC 5005 has it, for a reader that was away
        links["next"] = f"{address}?{urlencode({'before': shown[-1]})}"
    rows = list(records([place.pk for place in shown], text_limit=LONGEST_TEXT))
    times = (atom.updated(row, of_picks=of_picks) for row in rows)
    latest = max(filter(None, times), default=feed.created_at.isoformat())
    head = atom.Head(feed.pk, feed.name, latest, links)
    return "".join(atom.document(head, rows, of_picks=of_picks))
