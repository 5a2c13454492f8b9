from dataclasses import dataclass
from datetime import timedelta


@dataclass
class RequestError(Exception):
    """A request gave no usable answer. The cause repeats neither the key nor the address."""

    cause: str
    may_be_billed: bool = False
    is_permanent: bool = False  # the server will never answer about this article
    retry_after: timedelta | None = None
