"""A reviewer's latest decisions, kept in their session so that each can be undone."""

from dataclasses import asdict, dataclass
from uuid import UUID

from django.http import HttpRequest
from django.utils.text import Truncator

from processing.models import Analysis, Verdict
from processing.review.findings import Findings

MOST_STEPS = 50
LONGEST_TITLE = 70


@dataclass(frozen=True, slots=True)
class Step:
    decision: str
    description: str
    url: str  # where it was taken


class Trail:
    def __init__(self, request: HttpRequest) -> None:
        self.session = request.session

    @property
    def last(self) -> Step | None:
        steps = self.session.get("trail")
        return Step(**steps[-1]) if steps else None

    def add(self, decision: UUID, description: str, url: str) -> None:
        step = asdict(Step(str(decision), description, url))
        self.session["trail"] = [*self.session.get("trail", []), step][-MOST_STEPS:]

    def add_analysis(self, analysis: Analysis, url: str) -> None:
        title = Truncator(analysis.article.title).chars(LONGEST_TITLE)
        relevant = analysis.verdict == Verdict.RELEVANT
        description = f"Marked “{title}” as relevant." if relevant else f"Dismissed “{title}”."
        self.add(analysis.decision, description, url)
        if self.draft_for(analysis.article_id):
            del self.session["draft"]

    def pop(self) -> Step | None:
        step = self.last
        self.session["trail"] = self.session.get("trail", [])[:-1]
        return step

    def keep_draft(self, analysis: Analysis) -> None:
        """What was written in an analysis that is taken back returns to the article's form."""
        if (findings := Findings.of(analysis)).has_text:
            self.session["draft"] = [str(analysis.article_id), asdict(findings)]

    def draft_for(self, article_id: UUID) -> Findings | None:
        owner, findings = self.session.get("draft", (None, None))
        return Findings(**findings) if owner == str(article_id) else None
