"""An article's revisions, in words."""

from dataclasses import dataclass, replace

from django.utils.text import get_text_list

from processing.models import Article, Verdict
from processing.models.analysis import Version
from processing.models.revision import Action, Revision
from processing.review.findings import Findings
from processing.review.revisions import analysis_of

_DEEDS: dict[str, str] = {
    Action.DISMISS: "dismissed it unread",
    Action.ANALYSE: "analysed it",
    Action.IMPORT: "brought this analysis",
    Action.RETURN: "returned it to the queue",
    Action.SPLIT: "split the story",
    Action.RESTORE: "brought this analysis back",
}
_AGENTS: dict[str, str] = {
    Action.IMPORT: "An import",
    Action.CODE: "A program",
    Action.SPLIT: "A new text",
}
_PARTS = {"summary": "summary", "key_points": "key points", "tags": "tags"}


@dataclass(frozen=True, slots=True)
class HistoryLine:
    revision: Revision
    deed: str
    restorable: bool

    @property
    def who(self) -> str:
        return self.revision.made_by or _AGENTS.get(self.revision.action) or self.revision.author


def history_of(article: Article) -> list[HistoryLine]:
    """The latest first."""
    current, lines = analysis_of(article), []
    revisions = list(article.revisions.order_by("pk"))
    for number, revision in enumerate(revisions):
        stood = (r for r in reversed(revisions[:number]) if _stood_at(r, revision))
        restorable = bool(revision.verdict) and not _say_the_same(revision, current)
        lines.append(HistoryLine(revision, _deed(revision, next(stood, None)), restorable))
    return lines[::-1]


def unsaved_text(article: Article, username: str) -> Findings | None:
    """What the user last wrote here, if that was taken back and no person's analysis stands."""
    if (current := analysis_of(article)) and not current.to_check:
        return None
    last = article.revisions.filter(action=Action.DECIDE, made_by=username).order_by("pk").last()
    if not last or last.username != username:
        return None
    written = replace(Findings.of(last), verdict=current.verdict if current else last.verdict)
    return written if written.has_text and written != (current and Findings.of(current)) else None


def _stood_at(earlier: Revision, later: Revision) -> bool:
    return earlier.undone_at is None or earlier.undone_at > later.made_at


def _say_the_same(one: Version, other: Version | None) -> bool:
    return other is not None and (Findings.of(one), one.author) == (
        Findings.of(other),
        other.author,
    )


def _deed(revision: Revision, before: Revision | None) -> str:
    if revision.action in _DEEDS:
        return _DEEDS[revision.action]
    if not revision.verdict:
        return "removed the analysis"
    if not before or before.verdict != revision.verdict or before.unread:
        return "marked it relevant" if revision.verdict == Verdict.RELEVANT else "dismissed it"
    if before.to_check and not revision.to_check:
        return "confirmed the model’s verdict"
    edited = [
        word for part, word in _PARTS.items() if getattr(before, part) != getattr(revision, part)
    ]
    return f"changed the {get_text_list(edited, 'and')}" if edited else "saved it unchanged"
