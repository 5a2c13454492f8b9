"""The tags that are in use."""

from collections import Counter
from collections.abc import Sequence

from processing.models.analysis import LONGEST_TAG, Tagging, Version, tag_key
from processing.review.signals import Change

RECENT_USES = 5000


def index(changes: Sequence[Change]) -> None:
    retagged = [change for change in changes if _names(change.before) != _names(change.after)]
    Tagging.objects.filter(article__in=[change.article_id for change in retagged]).delete()
    Tagging.objects.bulk_create(
        Tagging(article_id=change.article_id, key=key, name=name)
        for change in retagged
        for key, name in _names(change.after).items()
    )


def usual_spelling(tag: str) -> str:
    """As it is spelled already, if it is in use."""
    spellings = Tagging.objects.filter(key=tag_key(tag)).values_list("name", flat=True)
    return spellings.order_by("article").first() or tag


def completions(typed: str, limit: int) -> list[str]:
    """Tags that start so, the most used of late first. Then others that hold it."""
    key = tag_key(typed.strip())
    recent = Counter(Tagging.objects.order_by("-pk").values_list("key", flat=True)[:RECENT_USES])
    in_order = Tagging.objects.filter(key__gte=key).order_by("key").values_list("key", flat=True)
    known = [other for other, _ in recent.most_common()] + [*in_order.distinct()[:limit]]
    keys = sorted(dict.fromkeys(k for k in known if key in k), key=lambda k: not k.startswith(key))
    return [usual_spelling(found) for found in keys[:limit]]


def _names(version: Version | None) -> dict[str, str]:
    tags = version.tags if version and isinstance(version.tags, list) else []
    return {tag_key(str(tag)): str(tag)[:LONGEST_TAG] for tag in tags if tag}
