"""What the commands that read an address share: their errors, and their output."""

import shlex
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from collection.sources.preview.detection import detect
from collection.sources.preview.drafts import Detection, NeedsBrowserError, SingleArticleError
from collection.sources.preview.previewer import Previewer
from collection.web.browser.installation import browser_problem
from collection.web.client import ARXIV_QUERY
from collection.web.errors import FetchError
from processing.management.base import UsageError, program
from processing.models import SourceType
from processing.text.cleaning import one_line


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--type", type=str.lower, choices=SourceType.values, help="read it as this type"
    )
    parser.add_argument("--browser", action="store_true", help="for pages built by JavaScript")
    parser.add_argument(
        "--path-prefix", default="", metavar="P", help="only a blog's posts under P, such as /news/"
    )


def detect_as_asked(previewer: Previewer, address: str, options: dict[str, Any]) -> Detection:
    how = {"use_browser": options["browser"], "path_prefix": options["path_prefix"]}
    return detect(previewer, address, options["type"] or "", **how)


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
    except SingleArticleError as error:
        raise CommandError(_instead_of_an_article(error)) from None
    except NeedsBrowserError as error:
        raise CommandError(f"{error} {_how_to_use_a_browser()}") from None
    except FetchError as error:
        raise CommandError(one_line(str(error))) from None


def describe(detection: Detection, most_entries: int | None = None) -> str:
    source, listing = detection.source, detection.listing
    facts = [("Type", source.source_type), ("Address", source.url), ("Query", source.arxiv_query)]
    facts += [("Prefix", source.path_prefix), ("Browser", "yes" * source.use_browser)]
    facts += (source.selectors or {}).items()
    facts += [("Note", first.note) for first in detection.suggestions[:1]]
    facts += [
        ("Runner-up", f"{other.selector}  ({len(other.entries)} links) {other.note}")
        for other in detection.suggestions[1:]
    ]
    facts += [("Note", note or "") for note in (*detection.notes, listing.warning)]
    facts.append(("Note", _how_to_use_a_browser() if detection.needs_browser else ""))
    facts.append(("Entries", f"{len(listing.jobs)}{', and more pages' * detection.has_more}"))
    lines = [f"{label:10} {one_line(value)}" for label, value in facts if value]
    for job in listing.jobs[:most_entries]:
        date = f"{job.published_at:%Y-%m-%d}" if job.published_at else ""
        first, *rest = (one_line(text) for text in (job.title, job.url) if text)
        lines += ["", f"{date:10} {first}", *(f"{'':10} {text}" for text in rest)]
    return "\n".join(lines)


def _how_to_use_a_browser() -> str:
    return f"Add --browser to read it with a browser. {browser_problem()}".strip()


def _instead_of_an_article(error: SingleArticleError) -> str:
    follow = [
        f"  {program()} add_source {shlex.quote(one_line(url))}" for url in error.listing_urls
    ]
    site = ["To follow its site:", *follow] if follow else []
    return "\n".join(
        [
            str(error),
            *site,
            f"To store just this one, use `{program()} add_article`.",
            "If it is a list of posts after all, add --type blog.",
        ]
    )
