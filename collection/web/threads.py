import threading
from collections.abc import Callable
from concurrent.futures import Future

from django.db import connections


def in_thread[**P, T](step: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Runs the step on a daemon thread. An executor would hold up the exit for a slow server."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(step(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)
        finally:
            connections.close_all()  # taking a turn at arXiv opens one

    threading.Thread(target=work, daemon=True).start()
    return outcome
