"""A reviewer's latest steps. A page names one, and its Undo button takes back that very one."""

from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from uuid import UUID

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.text import Truncator

from processing.models import Analysis, Article, Verdict
from processing.models.revision import UndoEntry

KEPT_FOR = timedelta(days=1)
LONGEST_TITLE = 70


class UndoStack:
    def __init__(self, user: User, named: str | None = None) -> None:
        """`named` is the step on the page that asks. A new page starts from the user's latest."""
        self.user, self.named = user, named
        self.entries = UndoEntry.objects.filter(user=user)

    @cached_property
    def top(self) -> UndoEntry | None:
        if self.named is None:
            recent = self.entries.filter(made_at__gt=timezone.now() - KEPT_FOR)
            return recent.order_by("made_at").last()
        with suppress(ValueError):
            return self.entries.filter(step=UUID(self.named)).first()
        return None

    def push(self, step: UUID, description: str, url: str) -> None:
        previous = self.top.step if self.top else None
        self.entries.filter(made_at__lte=timezone.now() - KEPT_FOR).delete()
        self.top = UndoEntry.objects.create(
            step=step, user=self.user, description=description, url=url, previous=previous
        )

    def push_decision(self, before: Analysis | None, analysis: Analysis, url: str) -> None:
        title = quoted(analysis.article)
        if before and before.is_judged and before.verdict == analysis.verdict:
            description = f"Edited the analysis of {title}."
        elif analysis.verdict == Verdict.RELEVANT:
            description = f"Marked {title} as relevant."
        else:
            description = f"Dismissed {title}."
        self.push(analysis.decision, description, url)

    def remove(self, entry: UndoEntry) -> None:
        self.entries.filter(previous=entry.step).update(previous=entry.previous)
        self.entries.filter(step=entry.step).delete()
        self.top = self.entries.filter(step=entry.previous).first() if entry.previous else None


def quoted(article: Article) -> str:
    return f"“{Truncator(article.title or article.url).chars(LONGEST_TITLE)}”"
