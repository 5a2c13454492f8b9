"""Ties a database to one SECRET_KEY, because django-q2 deletes a task that another key signed."""

from django.core.signing import BadSignature, TimestampSigner
from django.db import connection, transaction
from django.utils.crypto import salted_hmac
from django_q.conf import Conf
from django_q.models import OrmQ

from config.models import SecretKeyDigest
from processing.management.base import UsageError, program


def record_if_first() -> None:
    """Where no key is recorded yet, the tasks that wait are the evidence."""
    payloads = OrmQ.objects.values_list("payload", flat=True)
    if not payloads or any(map(_is_signed_by_us, payloads)):
        SecretKeyDigest.objects.get_or_create(pk=1, defaults={"digest": _digest()})


def is_the_databases() -> bool:
    if not SecretKeyDigest.objects.exists():
        record_if_first()
    return SecretKeyDigest.objects.filter(digest=_digest()).exists()


def check() -> None:
    if not is_the_databases():
        raise UsageError(
            "This machine's SECRET_KEY is not the one that the database's tasks are signed with. "
            "Set SECRET_KEY to that of the other machines: if it was generated, it is in the file "
            "secret-key in their data folder. To change the key on purpose, stop Gleanery "
            f"everywhere and run `{program()} adopt_secret_key`."
        )


@transaction.atomic
def adopt() -> int:
    """Makes this process's key the database's. Returns how many tasks it signed again."""
    # A restored backup may be older than the table.
    if SecretKeyDigest._meta.db_table in connection.introspection.table_names():
        SecretKeyDigest.objects.update_or_create(pk=1, defaults={"digest": _digest()})
    foreign = [task for task in OrmQ.objects.all() if not _is_signed_by_us(task.payload)]
    for task in foreign:
        task.payload = _signer().sign(task.payload.partition(_signer().sep)[0])
    OrmQ.objects.bulk_update(foreign, ["payload"], batch_size=100)
    return len(foreign)


def _digest() -> str:
    return salted_hmac("gleanery.secret-key", "", algorithm="sha256").hexdigest()


def _signer() -> TimestampSigner:
    return TimestampSigner(salt=Conf.PREFIX)


def _is_signed_by_us(payload: str) -> bool:
    try:
        _signer().unsign(payload)
    except BadSignature:
        return False
    return True
