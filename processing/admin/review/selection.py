"""Keeps an action on many articles to those that were in the list when the reviewer saw it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone

from processing.admin.review.undo_stack import UndoStack
from processing.models import Article, SearchEntry
from processing.models.revision import Revision
from processing.review import decisions

_STAMP = "%Y%m%d%H%M%S%f"


@dataclass(frozen=True, slots=True)
class Snapshot:
    time: datetime
    last_entry: int  # an import dates its articles in the past, but these ids only grow

    @classmethod
    def now(cls) -> Self:
        return cls(timezone.now(), SearchEntry.objects.aggregate(last=Max("pk", default=0))["last"])

    @classmethod
    def parse(cls, text: str) -> Self:
        stamp, _, entry = text.partition("-")
        try:
            return cls(datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), int(entry[:18]))
        except ValueError:
            raise ValidationError("This address is damaged. Nothing was changed.") from None

    def __str__(self) -> str:
        return f"{self.time.astimezone(UTC):{_STAMP}}-{self.last_entry}"

    def among(self, articles: QuerySet[Article], user: User) -> QuerySet[Article]:
        """Leaves out what has arrived since, and what a colleague or a model has changed."""
        stored_later = SearchEntry.objects.filter(pk__gt=self.last_entry).values("article")
        changed = Revision.objects.filter(
            Q(made_at__gt=self.time) | Q(undone_at__gt=self.time), article=OuterRef("pk")
        ).exclude(made_by=user.get_username())
        late = Q(scraped_at__gt=self.time) | Q(pk__in=stored_later)
        return articles.exclude(late).filter(~Exists(changed))


def dismiss_unread(
    request: HttpRequest, user: User, articles: QuerySet[Article], page_url: str
) -> None:
    """Dismisses them as one step that can be undone, and says what came of it."""
    if not user.has_perm("processing.change_analysis"):
        articles = articles.filter(awaiting=True)
    step, count = decisions.dismiss(articles, user)
    if not count:
        messages.warning(request, "Nothing was dismissed: those have been decided already.")
        return
    description = f"Dismissed {count:,} {pluralize(count, 'story,stories')} unread."
    UndoStack(user).push(step, description, page_url)
    messages.success(request, description)
