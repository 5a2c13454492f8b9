"""Emails the editors once when a source breaks, and once when it recovers."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db.models import Q
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone

from collection.models import Condition, ScraperSetting
from collection.pipeline.signals import run_finished
from processing.text.cleaning import one_line

LEASE = timedelta(minutes=10)

logger = logging.getLogger(__name__)


@receiver(run_finished)
def tell_editors(**kwargs: Any) -> None:
    if not settings.GLEANERY_SENDS_EMAIL:
        return
    # A pause that a host asks for is routine, and mends itself.
    failing = ~Q(last_error="") & ~Q(condition=Condition.RATE_LIMITED)
    _report(failing, "broke", is_broken=True)
    _report(Q(last_error=""), "recovered", is_broken=False)


def _report(state: Q, verb: str, *, is_broken: bool) -> None:
    unreported = ScraperSetting.objects.enabled().filter(state, reported_broken=not is_broken)
    if not unreported.exists() or not (recipients := _recipients()):
        return
    # A lease keeps overlapping runs from both reporting a source, and lapses if this one dies.
    now = timezone.now()
    free = unreported.filter(Q(reporting_since=None) | Q(reporting_since__lt=now - LEASE))
    sources = [
        s for s in free.order_by("source") if free.filter(pk=s.pk).update(reporting_since=now)
    ]
    if not sources:
        return
    leased = ScraperSetting.objects.filter(reporting_since=now)
    subject = one_line(sources[0].source) if len(sources) == 1 else f"{len(sources)} sources"
    context = {"sources": sources, "address": settings.GLEANERY_URL}
    body = render_to_string("collection/source_news.txt", context)
    try:
        send_mail(f"Gleanery: {subject} {verb}", body, None, recipients)
    except OSError as error:
        logger.warning("The editors could not be emailed; the next run tries again: %s", error)
        leased.update(reporting_since=None)
    else:
        leased.update(reporting_since=None, reported_broken=is_broken)


def _recipients() -> list[str]:
    """An error may tell of a source's address, so only those who may see sources hear of it."""
    editors = User.objects.filter(groups__name="Editors", is_active=True).exclude(email="")
    return [user.email for user in editors if user.has_perm("collection.view_scrapersetting")]
