"""Request headers that may go to one scheme, host and port, and nowhere else."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import unquote_to_bytes, urlsplit

from django.core.exceptions import ValidationError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HEADER_LINE = re.compile(r"([\w!#$%&'*+.^`|~-]+)\s*:\s*([\x20-\x7e]+)", re.ASCII)
_RESERVED = {"host", "content-length", "transfer-encoding", "connection"}


def web_origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}:{parts.port or _DEFAULT_PORTS.get(parts.scheme)}"


@dataclass(frozen=True, slots=True)
class SecretHeaders:
    origin: str = ""
    headers: dict[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def bind(cls, url: str, headers: dict[str, str]) -> Self:
        return cls(web_origin(url), headers)

    def for_url(self, url: str) -> dict[str, str]:
        return self.headers if self.headers and web_origin(url) == self.origin else {}

    def as_json(self) -> dict[str, Any]:
        return {"origin": self.origin, "headers": self.headers}


def parse_headers(text: str) -> dict[str, str]:
    """Reads "Name: value" lines. An error names the line, and never repeats it."""
    headers = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        if not (match := _HEADER_LINE.fullmatch(line.strip())):
            raise ValidationError(f"Line {number} is not “Name: value” in plain ASCII.")
        if match[1].lower() in _RESERVED:
            raise ValidationError(f"Line {number} sets a header that only Gleanery may set.")
        headers[match[1]] = match[2]
    return headers


def split_credentials(url: str) -> tuple[str, dict[str, str]]:
    """The address without its user:password@, and the header that says the same."""
    parts = urlsplit(url)
    if parts.username is None:
        return url, {}
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return bare, {"Authorization": f"Basic {b64encode(login).decode()}"}
