"""The ways in which getting a document fails, each with a sentence for an editor."""

from datetime import datetime
from http import HTTPStatus

from django.utils import timezone

from collection.models import Condition, Reason
from collection.web.download import Download

_BLOCKING = {401, 402, 403, 407, 451}
_TRANSIENT = {407, 408, 425, 429}


class FetchError(Exception):
    """A permanent error will not go away by trying again; a transient one may."""

    reason = Reason.UNREACHABLE

    def __init__(
        self,
        cause: str,
        condition: Condition = Condition.UNREACHABLE,
        *,
        permanent: bool = False,
        reason: Reason | None = None,
    ) -> None:
        super().__init__(cause)
        self.condition = condition
        self.permanent = permanent
        self.reason = reason or self.reason


class StatusError(FetchError):
    reason = Reason.STATUS

    def __init__(self, download: Download) -> None:
        status = download.status
        # The server's own reason phrase is left out: it could echo a secret header.
        phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
        condition = Condition.BLOCKED if status in _BLOCKING else Condition.UNREACHABLE
        super().__init__(
            f"The server answered {status}{phrase}.",
            Condition.RATE_LIMITED if status == HTTPStatus.TOO_MANY_REQUESTS else condition,
            permanent=status < 500 and status not in _TRANSIENT,
        )
        self.download = download


class RateLimitedError(FetchError):
    reason = Reason.RATE_LIMITED

    def __init__(self, cause: str, until: datetime) -> None:
        when = f"{timezone.localtime(until):%Y-%m-%d %H:%M:%S %Z}"
        super().__init__(f"{cause} It is left alone until {when}.", Condition.RATE_LIMITED)
        self.until = until


class HostPausedError(RateLimitedError):
    """No request was sent, so this does not count as a try."""

    def __init__(self, host: str, until: datetime) -> None:
        super().__init__(f"{host} has asked for a pause.", until)


class RunEndedError(Exception):
    """The run was over before the request's turn came."""


class RefusedError(FetchError):
    """Gleanery itself declines the address."""

    reason = Reason.REFUSED

    def __init__(self, cause: str) -> None:
        super().__init__(cause, Condition.BLOCKED, permanent=True)


class RobotsError(RefusedError):
    reason = Reason.ROBOTS

    def __init__(self) -> None:
        super().__init__("The address is barred by the site's robots.txt.")


class BlockedPageError(FetchError):
    reason = Reason.BLOCKED_PAGE

    def __init__(self, blocked_as: str) -> None:
        super().__init__(f"The page is {blocked_as}.", Condition.BLOCKED, permanent=True)


class UnusableError(FetchError):
    """The server answered, with something that is past a limit or cannot be read."""

    reason = Reason.UNREADABLE

    def __init__(self, cause: str) -> None:
        super().__init__(cause, Condition.UNREADABLE, permanent=True)


class MediaError(UnusableError):
    reason = Reason.MEDIA

    def __init__(self, media_type: str) -> None:
        super().__init__(f"The address leads to {media_type}, not to text.")
