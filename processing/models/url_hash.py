"""The key on which articles are deduplicated."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

_SHA256_HEX = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class UrlHash:
    value: str

    def __post_init__(self) -> None:
        if not _SHA256_HEX.fullmatch(self.value):
            raise ValueError(f"A URL hash is 64 hex characters, not {self.value!r}.")

    @classmethod
    def from_url(cls, url: str, entry_key: str = "") -> Self:
        """`entry_key` tells apart different entries that are listed under one address."""
        normalised = url.strip().lower().partition("#")[0].rstrip("/")
        if not normalised:
            raise ValueError("An empty URL has no hash.")
        if entry_key:
            normalised += f"#{entry_key}"  # no normalised URL holds a "#", so none can clash
        return cls(sha256(normalised.encode(errors="replace")).hexdigest())
