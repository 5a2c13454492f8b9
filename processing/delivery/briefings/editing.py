"""Changes to a draft. Each touches one thing, so two people's changes do not undo each other."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Literal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from processing.db.locks import take_turn
from processing.delivery.briefings.drafts import Aside, Draft
from processing.delivery.webhooks import outbox
from processing.models import Topic
from processing.models.briefing import BriefedArticle, Briefing
from processing.text.cleaning import one_line, storable

LONGEST = {"title": 200, "introduction": 20_000}


class AlreadyIssuedError(Exception):
    def __init__(self, issue: Briefing) -> None:
        self.issue = issue
        super().__init__(f"This briefing has been issued by {issue.issued_by or 'a command'}.")


class RewrittenError(Exception):
    """Someone else has changed the text since the writer saw it."""


@contextmanager
def editing(topic: Topic | None, number: int | None = None) -> Iterator[Draft]:
    """Holds the scope's draft, and then saves it. `number` is that of the draft that was seen."""
    with transaction.atomic():
        take_turn("briefings")
        draft = Draft.of(topic)
        if number is not None and number != draft.briefing.number:
            seen = Briefing.objects.filter(scope=draft.briefing.scope, number=number).first()
            raise AlreadyIssuedError(seen) if seen else ValidationError("There is no such draft.")
        yield draft
        draft.briefing.save()


def write(draft: Draft, field: Literal["title", "introduction"], text: str, *, seen: str) -> None:
    tidy = one_line if field == "title" else lambda text: storable(text).strip()
    if len(text := tidy(text)) > LONGEST[field]:
        raise ValidationError(f"Keep the {field} to {LONGEST[field]:,} characters.")
    if getattr(draft.briefing, field) not in (tidy(seen), text):
        raise RewrittenError
    setattr(draft.briefing, field, text)


def move(draft: Draft, story: str, neighbour: str, *, after: bool) -> None:
    """Puts the story next to another. If either has left the draft, nothing moves."""
    order = [other for other in draft.stories if other != story]
    if story in draft.stories and neighbour in order:
        order.insert(order.index(neighbour) + after, story)
        draft.briefing.order = order


def set_aside(draft: Draft, story: str, aside: Aside | None) -> None:
    """None brings the story back."""
    draft.briefing.set_aside.pop(story, None)
    if aside and story in draft.stories:
        draft.briefing.set_aside[story] = aside


def reach_back(draft: Draft, since: date) -> None:
    if draft.briefing.number > 1:
        raise ValidationError("Only a first briefing has a start. Others follow on from the last.")
    if not date(1970, 1, 1) <= since <= timezone.localdate():
        raise ValidationError("Choose a day between 1970 and today.")
    draft.briefing.since = since


def issue(draft: Draft, username: str = "", *, seen: Collection[str] | None = None) -> None:
    """Freezes the draft. Stories that the issuer has not `seen` wait for the next."""
    briefing, document = draft.briefing, replace(draft.document(only=seen), draft_notes=None)
    if not document.items:
        raise ValidationError("There is nothing to issue: the draft has no items.")
    done = [*document.items, *draft.items_set(Aside.DROPPED)]
    BriefedArticle.objects.bulk_create(
        BriefedArticle(article_id=item.id, scope=briefing.scope) for item in done
    )
    briefing.title, briefing.document = document.title[: LONGEST["title"]], document.as_json()
    briefing.item_count, briefing.order, briefing.set_aside = len(document.items), [], {}
    briefing.issued_at, briefing.issued_by = timezone.now(), username
    briefing.save()
    outbox.add_issue(briefing)
