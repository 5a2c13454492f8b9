from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from collection.models import Condition, Reason
from collection.web.errors import FetchError, StatusError


@contextmanager
def arxiv_406_as_throttling() -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        if error.download.status != HTTPStatus.NOT_ACCEPTABLE:
            raise
        cause = f"{error} That is how arXiv throttles."
        raise FetchError(cause, Condition.RATE_LIMITED, reason=Reason.RATE_LIMITED) from None
