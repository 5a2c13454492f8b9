import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from collection.management.detections import (
    add_reading_options,
    describe,
    detect_as_asked,
    plain_errors,
    time_limit,
)
from collection.sources.preview.drafts import Detection, draft
from collection.sources.preview.previewer import open_previewer, open_saved_copy
from collection.web.download import MEGABYTE, Body
from processing.management.base import GleaneryCommand, UsageError
from processing.text.cleaning import one_line


class Command(GleaneryCommand):
    help = "Shows every entry that an address lists, storing nothing and fetching no article."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", metavar="URL", help="a feed, a web page, or arxiv:CATEGORY")
        parser.add_argument(
            "--file",
            type=Path,
            metavar="PATH",
            help="read this saved copy as if served from URL, with no request",
        )
        add_reading_options(parser)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            if options["file"] and options["browser"]:
                raise UsageError("A browser makes requests, so --browser does not go with --file.")
            if options["file"]:
                url = draft(options["url"]).url
                opening = open_saved_copy(url, _read(options["file"]), time_limit())
            else:
                opening = open_previewer(time_limit())
            with opening as previewer:
                detection = detect_as_asked(previewer, options["url"], options)
        if options["json"]:
            self.stdout.write(json.dumps(_as_json(detection), indent=2))
        else:
            self.stdout.write(
                f"{'Name':10} {one_line(detection.source.source)}\n{describe(detection)}"
            )


def _read(path: Path) -> Body:
    limit = settings.GLEANERY_MAX_DOWNLOAD_MB
    try:
        with path.open("rb") as file:
            body = Body(file.read(limit * MEGABYTE + 1))
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    if body.size > limit * MEGABYTE:
        raise CommandError(
            f"{path} is larger than the limit of {limit} MB, which GLEANERY_MAX_DOWNLOAD_MB sets."
        )
    return body


def _as_json(detection: Detection) -> dict[str, Any]:
    source, listing = detection.source, detection.listing
    return {
        "source": source.source,
        "source_type": source.source_type,
        "url": source.url,
        "arxiv_query": source.arxiv_query,
        "selectors": source.selectors or {},
        "use_browser": source.use_browser,
        "path_prefix": source.path_prefix,
        "runners_up": [other.selector for other in detection.suggestions[1:]],
        "notes": list(filter(None, [*detection.notes, listing.warning])),
        "has_more": detection.has_more,
        "entries": [
            {"url": job.url, "title": job.title, "published_at": job.metadata.get("published")}
            for job in listing.jobs
        ],
    }
