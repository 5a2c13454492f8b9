from datetime import timedelta

from django.utils import timezone

from processing.delivery.briefings import editing
from processing.models import Analysis
from tests.factories import AnalysisFactory


def pick(title, days_ago=0, **values):
    """An article that a person marked relevant. `values` that name no analysis field are its."""
    own = {key: values.pop(key) for key in ("summary", "key_points", "tags") if key in values}
    article = {f"article__{key}": value for key, value in (values | {"title": title}).items()}
    saved_at = timezone.now() - timedelta(days=days_ago)
    analysis = AnalysisFactory(username="reviewer", saved_at=saved_at, **own, **article)
    return Analysis.objects.get(pk=analysis.pk).article


def issue(topic=None):
    with editing.editing(topic) as draft:
        editing.issue(draft, "reviewer")
    return draft.briefing
