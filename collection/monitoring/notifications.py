"""Emails the editors once when a source breaks, and once when it recovers."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db.models import Q
from django.dispatch import receiver
from django.template.loader import render_to_string

from collection.models import Condition, ScraperSetting
from collection.pipeline.signals import run_finished
from processing.text.cleaning import one_line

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
    # The conditional UPDATE keeps overlapping runs from both reporting a source.
    sources = [
        source
        for source in unreported.order_by("source")
        if unreported.filter(pk=source.pk).update(reported_broken=is_broken)
    ]
    if not sources:
        return
    editors = User.objects.filter(groups__name="Editors", is_active=True).exclude(email="")
    subject = one_line(sources[0].source) if len(sources) == 1 else f"{len(sources)} sources"
    context = {"sources": sources, "address": settings.GLEANERY_URL}
    try:
        send_mail(
            f"Gleanery: {subject} {verb}",
            render_to_string("collection/source_news.txt", context),
            from_email=None,
            recipient_list=list(editors.values_list("email", flat=True)),
        )
    except OSError as error:
        logger.warning("The editors could not be emailed; the next run tries again: %s", error)
        unsent = ScraperSetting.objects.filter(pk__in=[source.pk for source in sources])
        unsent.update(reported_broken=not is_broken)
