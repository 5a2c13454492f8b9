"""What every reader takes, and how it refuses."""

from dataclasses import dataclass


class UnreadableError(Exception):
    """The document is not what it should be. The message is a sentence for an editor."""


@dataclass(frozen=True, slots=True)
class Document:
    """A body as it was served. `url` is where the request ended, after any redirects."""

    url: str
    content_type: str
    body: bytes

    def html(self) -> str:
        from w3lib.encoding import html_to_unicode  # only worker processes pay for the import

        return html_to_unicode(self.content_type, self.body)[1]
