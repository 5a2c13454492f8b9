"""Emails an issue to the addresses that a person gave: one message each, and never two."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cache
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, mailers
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.encoding import force_str
from django_q.tasks import async_task

from processing.delivery.briefings.document import Document
from processing.delivery.briefings.formats import as_html, as_text
from processing.models.briefing import Briefing, Recipient
from processing.models.failure import back_off
from processing.text.cleaning import one_line

MOST_ADDRESSES = 500
MOST_ATTEMPTS = 8  # over about two days
LEASE = timedelta(minutes=5)

State = Recipient.State
_MAY_HAVE_ARRIVED = "It may have arrived, so it is not sent again unless you ask."


@transaction.atomic
def request_sending(briefing: Briefing, addresses: Collection[str]) -> int:
    """Says to how many it will go: not to those that have it, or are about to."""
    Briefing.objects.select_for_update().only("pk").get(pk=briefing.pk)
    known = {recipient.address.lower(): recipient for recipient in briefing.recipients.all()}
    wanted = {address.lower(): address for address in addresses}
    now = timezone.now()
    new = Recipient.objects.bulk_create(
        Recipient(briefing=briefing, address=address, due_at=now)
        for key, address in wanted.items()
        if key not in known
    )
    again = Recipient.objects.filter(
        pk__in=[known[key].pk for key in wanted if key in known],
        state__in=[State.FAILED, State.UNCONFIRMED],
    ).update(state=State.WAITING, cause="", attempts=0, due_at=now)
    if new or again:
        transaction.on_commit(lambda: async_task("processing.delivery.tasks.send_briefings"))
    return len(new) + again


def send_due_emails() -> Iterator[None]:
    """Yields after each."""
    due = Recipient.objects.filter(due_at__lte=timezone.now())
    _settle(
        due.filter(state=State.SENDING),
        State.UNCONFIRMED,
        f"The worker stopped while sending. {_MAY_HAVE_ARRIVED}",
    )
    waiting = due.filter(state=State.WAITING)
    if not settings.GLEANERY_SENDS_EMAIL or not waiting.exists():
        return
    contents = cache(_contents)
    while recipient := waiting.first():
        server = mailers.default  # one each, as a server may hang up after refusing an address
        try:
            server.open()
        except OSError as error:
            for each in waiting.all():
                _put_off(each, f"The mail server could not be used: {_words(error)}")
            return
        try:
            _send(recipient, server, *contents(recipient.briefing_id))
        finally:
            with suppress(OSError):
                server.close()
        yield


def _contents(briefing_id: int) -> tuple[str, str, str]:
    document = Document.from_json(Briefing.objects.get(pk=briefing_id).document or {})
    return f"{document.title}, no. {document.number}", as_text(document), as_html(document)


def _send(
    recipient: Recipient, server: BaseEmailBackend, subject: str, text: str, html: str
) -> None:
    row = Recipient.objects.filter(pk=recipient.pk)
    claim = row.filter(state=State.WAITING, due_at=recipient.due_at)
    if not claim.update(state=State.SENDING, due_at=timezone.now() + LEASE):
        return  # another worker has it
    message = EmailMultiAlternatives(subject, text, to=[recipient.address])
    message.attach_alternative(html, "text/html")
    try:
        server.send_messages([message])
    except (SMTPRecipientsRefused, SMTPResponseException) as error:
        cause = f"The mail server refused it: {_words(error)}"
        if _reply(error)[0] < 500:
            _put_off(recipient, cause, State.SENDING)
        else:
            _settle(row, State.FAILED, cause)
    except ValueError as error:
        _settle(row, State.FAILED, f"The message could not be written: {_words(error)}")
    except OSError:
        _settle(row, State.UNCONFIRMED, f"The connection broke while sending. {_MAY_HAVE_ARRIVED}")
    else:
        row.update(state=State.SENT, cause="", due_at=None, sent_at=timezone.now())


def _put_off(recipient: Recipient, cause: str, state: State = State.WAITING) -> None:
    row, attempts = Recipient.objects.filter(pk=recipient.pk, state=state), recipient.attempts + 1
    if attempts >= MOST_ATTEMPTS:
        _settle(row, State.FAILED, cause)
    else:
        due_at = timezone.now() + back_off(attempts)
        row.update(state=State.WAITING, cause=cause, attempts=attempts, due_at=due_at)


def _settle(recipients: QuerySet[Recipient], state: State, cause: str) -> None:
    recipients.update(state=state, cause=cause, due_at=None)


def _reply(error: SMTPRecipientsRefused | SMTPResponseException) -> tuple[int, bytes | str]:
    if isinstance(error, SMTPRecipientsRefused):
        return next(iter(error.recipients.values()))
    return error.smtp_code, error.smtp_error


def _words(error: Exception) -> str:
    if isinstance(error, SMTPRecipientsRefused | SMTPResponseException):
        code, reply = _reply(error)
        return one_line(f"{code} {force_str(reply, errors='replace')}")
    return one_line(getattr(error, "strerror", None) or str(error))
