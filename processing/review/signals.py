"""What reviewing tells the layers above it, inside its transaction."""

from dataclasses import dataclass
from uuid import UUID

from django.dispatch import Signal

from processing.models.analysis import Verdict, Version

# Sent with `action`, an Action, and `changes`, a list of Change, however analyses were changed.
analyses_changed = Signal()


@dataclass(frozen=True, slots=True)
class Change:
    """One copy's analysis before and after. None is no analysis."""

    article_id: UUID
    before: Version | None
    after: Version | None

    @property
    def newly_relevant(self) -> bool:
        """Whether a person's "relevant" now stands where none did. One copy of a story says so."""
        is_original = self.after is not None and not self.after.inherited
        return is_original and _is_picked(self.after) and not _is_picked(self.before)


def _is_picked(version: Version | None) -> bool:
    return version is not None and version.is_judged and version.verdict == Verdict.RELEVANT
