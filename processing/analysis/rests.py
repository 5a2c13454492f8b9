"""Stops asking a server that keeps failing.

A bad key, spent credit or too low a token limit looks like the fault of one article, until
it happens to the next ones too. So failures are judged by their number, not by their kind.
"""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from processing.analysis import jobs
from processing.analysis.errors import RequestError
from processing.analysis.queue import is_on
from processing.models import Analyser, Article
from processing.models.failure import back_off

FAILURES_TOLERATED = 2  # different articles, in a row
LONGEST_REST = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Rest:
    cause: str
    until: datetime | None  # None once it may try again, until a request succeeds


def current_rest() -> Rest | None:
    """Why workers are not analysing, for the dashboard."""
    if not is_on() or not (analyser := Analyser.objects.first()):
        return None
    if analyser.capped_on == timezone.localdate():
        midnight = datetime.combine(analyser.capped_on + timedelta(days=1), time.min)
        cause = "The daily cap on tokens is reached. GLEANERY_LLM_DAILY_TOKENS sets it."
        return Rest(cause, timezone.make_aware(midnight))
    if analyser.rests_until and analyser.rests_until > timezone.now():
        return Rest(analyser.cause, analyser.rests_until)
    return Rest(analyser.cause, None) if len(analyser.failing) > FAILURES_TOLERATED else None


@transaction.atomic
def note_failure(article: Article, error: RequestError) -> Rest | None:
    """Begins a rest if one is due. The articles that led to it get their attempts back."""
    analyser, key = Analyser.load(lock=True), str(article.pk)
    analyser.failing[key] = analyser.failing.get(key, 0) + (not error.is_permanent)
    analyser.cause = error.cause
    too_many = len(analyser.failing) - FAILURES_TOLERATED
    wait = error.retry_after or (too_many > 0 and min(back_off(too_many), LONGEST_REST))
    rest = Rest(error.cause, timezone.now() + wait) if wait else None
    if rest:
        for pk in analyser.failing if too_many > 0 else [key]:
            if attempts := analyser.failing[pk]:
                jobs.give_back(UUID(pk), attempts)
                analyser.failing[pk] = 0
        analyser.rests_until = rest.until
    analyser.save(update_fields=["failing", "cause", "rests_until"])
    return rest


def note_success() -> None:
    Analyser.objects.exclude(cause="").update(failing={}, cause="", rests_until=None)
