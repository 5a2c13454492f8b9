"""What `add_source` and `preview` share: their errors, and how a detection looks in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from collection.sources.preview.detection import Detection
from collection.web.client import ARXIV_QUERY
from collection.web.errors import FetchError
from processing.management.base import UsageError
from processing.text.cleaning import one_line


def time_limit() -> float:
    """Seconds for the whole command: a slow answer of arXiv's, and then reading it."""
    seconds: float = settings.GLEANERY_FETCH_TIMEOUT * ARXIV_QUERY.patience
    return seconds + float(settings.GLEANERY_PARSE_TIMEOUT)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise UsageError(one_line(" ".join(error.messages))) from None
    except FetchError as error:
        raise CommandError(one_line(str(error))) from None


def describe(detection: Detection, most_entries: int | None = None) -> str:
    source, listing = detection.source, detection.listing
    facts = [("Type", source.source_type), ("Address", source.url), ("Query", source.arxiv_query)]
    facts += (source.selectors or {}).items()
    facts += [
        ("Runner-up", f"{other.selector}  ({len(other.entries)} links)")
        for other in detection.suggestions[1:]
    ]
    facts += [("Note", note or "") for note in (*detection.notes, listing.warning)]
    facts.append(("Entries", f"{len(listing.jobs)}{', and more pages' * listing.has_more}"))
    lines = [f"{label:10} {one_line(value)}" for label, value in facts if value]
    for job in listing.jobs[:most_entries]:
        date = f"{job.published_at:%Y-%m-%d}" if job.published_at else ""
        lines += ["", f"{date:10} {one_line(job.title)}", f"{'':10} {one_line(job.url)}"]
    return "\n".join(lines)
