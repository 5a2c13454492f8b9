"""Makes the calls that are due: each at least once, signed by the Standard Webhooks scheme."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
lazy from standardwebhooks import Webhook as Signer

from processing.delivery.records import Record, as_json
from processing.delivery.webhooks.payloads import payload_of, trial_payload
from processing.models import FailedTask, Failure, Stage
from processing.models.failure import LONGEST_WAIT, FailedTaskQuerySet
from processing.models.webhook import Webhook, WebhookCall
lazy from processing.network.errors import NetworkError
lazy from processing.network.post import post
lazy from processing.network.retry_after import retry_after

MOST_ATTEMPTS = 10  # over about four days
SECONDS_TO_ANSWER = 15
LEASE = timedelta(minutes=2)  # after which a call whose worker died is due again


@dataclass(frozen=True, slots=True)
class Problem:
    cause: str
    wait: timedelta | None = None  # that the receiver asked for
    is_gone: bool = False


def make_due_calls() -> Iterator[None]:
    """Yields after each. A webhook that fails is left until the next run, and holds up no other."""
    _tidy()
    failing: set[int] = set()
    due = WebhookCall.objects.select_related("webhook", "briefing").order_by("due_at")
    while call := due.filter(due_at__lte=timezone.now()).exclude(webhook__in=failing).first():
        if _row(call).filter(due_at=call.due_at).update(due_at=timezone.now() + LEASE):
            if not _make(call):
                failing.add(call.webhook_id)
            yield


def send_test(webhook: Webhook) -> Problem | None:
    return _post(webhook, f"msg_{uuid4().hex}", trial_payload())


def retry(failures: Iterable[FailedTask]) -> int:
    """Makes these failures' calls due, and says how many of them will be made."""
    ids = [task.url_hash for task in failures if task.stage == Stage.WEBHOOK]
    owed = WebhookCall.objects.filter(pk__in=ids, sent_at=None, webhook__enabled=True)
    hashes = [pk.hex for pk in owed.values_list("pk", flat=True)]
    now = timezone.now()
    _failures().filter(url_hash__in=hashes).update(resolved_at=None, next_try_at=now)
    return owed.update(due_at=now)


def _make(call: WebhookCall) -> bool:
    failure = _failures().filter(url_hash=call.pk.hex)
    is_called_off = not call.webhook.enabled or failure.exclude(resolved_at=None).exists()
    if is_called_off or not (payload := payload_of(call)):
        _row(call).delete()
    elif problem := _post(call.webhook, str(call), payload):
        _put_off(call, payload, problem)
        return False
    else:
        _row(call).update(due_at=None, sent_at=timezone.now())
    failure.resolve()
    return True


def _post(webhook: Webhook, message_id: str, payload: Record) -> Problem | None:
    body, now = as_json(payload), timezone.now()
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(message_id, now, body),
    }
    try:
        answer = post(webhook.url, body.encode(), headers, seconds=SECONDS_TO_ANSWER)
    except NetworkError as error:
        return Problem(str(error))
    if 200 <= answer.status < 300:
        return None
    return Problem(
        f"The receiver answered {answer.status}."  # its body is left out: it may repeat the address
        + (" Redirects are not followed." if 300 <= answer.status < 400 else ""),
        wait=retry_after(answer.headers, longest=LONGEST_WAIT),
        is_gone=answer.status == HTTPStatus.GONE,
    )


@transaction.atomic
def _put_off(call: WebhookCall, payload: Record, problem: Problem) -> None:
    cause = problem.cause
    if problem.is_gone:  # by the scheme, the receiver wants no more calls
        Webhook.objects.filter(pk=call.webhook_id).update(enabled=False)
        cause += " That means that it is gone, so the webhook was switched off."
    subject = f"{call.webhook.name}: {payload['data']['title']}"
    task = FailedTask.objects.record(
        Failure(Stage.WEBHOOK, None, subject, cause, call.pk.hex),
        max_attempts=1 if problem.is_gone else MOST_ATTEMPTS,
    )
    if task.next_try_at and problem.wait:
        task.next_try_at = max(task.next_try_at, task.failed_at + problem.wait)
        task.save(update_fields=["next_try_at"])
    _row(call).update(due_at=task.next_try_at)


def _tidy() -> None:
    """Forgets old calls, and resolves failures whose article or webhook was deleted."""
    unresolved = set(_failures().unresolved().values_list("url_hash", flat=True))
    owed = WebhookCall.objects.filter(sent_at=None)
    if orphans := unresolved - {pk.hex for pk in owed.values_list("pk", flat=True)}:
        _failures().filter(url_hash__in=orphans).resolve()
    long_ago = timezone.now() - timedelta(days=settings.GLEANERY_HISTORY_DAYS)
    old = WebhookCall.objects.filter(due_at=None, created_at__lt=long_ago)
    old.exclude(pk__in=unresolved).delete()


def _failures() -> FailedTaskQuerySet:
    return FailedTask.objects.filter(stage=Stage.WEBHOOK)


def _row(call: WebhookCall) -> QuerySet[WebhookCall]:
    return WebhookCall.objects.filter(pk=call.pk)
