"""What a webhook is sent. Its `text` is for chat programs, and its `data` for the others."""

import re
from datetime import datetime
from html import escape

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from processing.delivery.records import Record, excerpt, link_of, records
from processing.models import Article, Verdict
from processing.models.analysis import BY_A_PERSON, Analysis
from processing.models.briefing import Briefing
from processing.models.webhook import WebhookCall
from processing.query.filters import ArticleFilter

LONGEST_QUOTE = 300

# Slack and Mattermost share no way to escape their markup, so look-alikes stand in for it.
_LOOK_ALIKES = str.maketrans("[]*`~|\\$", "［］∗ˋ∼∣⧵＄")
_OPENING_UNDERSCORE = re.compile(r"(?<![^\W_])_")


def payload_of(call: WebhookCall) -> Record | None:
    """None if there is nothing to tell any more."""
    if call.briefing:
        return _issue(call.briefing, call.created_at) if call.webhook.on_briefing else None
    return _pick(call) if call.webhook.on_relevant else None


def trial_payload() -> Record:
    return _payload("webhook.test", timezone.now(), "This is a test from Gleanery.", {})


def _pick(call: WebhookCall) -> Record | None:
    wanted = ArticleFilter(topic=str(call.webhook.topic_id or ""), verdict=Verdict.RELEVANT)
    story = Article.objects.filter(pk=str(call.article_id)).values("story")
    copies = wanted.apply(Article.objects.filter(story__in=story)).values("pk")
    picks = Analysis.objects.filter(BY_A_PERSON, article__in=copies).order_by("inherited")
    ids = list(picks.values_list("article", flat=True)[:1])
    if not (record := next(records(ids, scope=wanted.scope), None)):
        return None
    analysis = record["analysis"]
    text = (
        f"Marked relevant by {_quoted(analysis['author'])}: "
        f"{_linked(record['title'], link_of(record))} ({_quoted(record['source_name'])})"
    )
    if analysis["summary"]:
        text += f" – {_quoted(analysis['summary'])}"
    return _payload("article.relevant", call.created_at, text, record)


def _issue(briefing: Briefing, time: datetime) -> Record:
    path = reverse("admin:processing_briefing_change", args=[briefing.pk])
    url = settings.GLEANERY_URL and settings.GLEANERY_URL + path
    count = f"{briefing.item_count:,} item{pluralize(briefing.item_count)}"
    text = f"Briefing issued: {_linked(str(briefing), url)} ({count})"
    data = {"id": briefing.pk, "url": url or None, "issued_by": briefing.issued_by}
    return _payload("briefing.issued", time, text, data | (briefing.document or {}))


def _payload(kind: str, time: datetime, text: str, data: Record) -> Record:
    # Not "type", as the scheme suggests: Mattermost refuses a type that it does not know.
    return {"event": kind, "timestamp": time.isoformat(), "text": text, "data": data}


def _linked(words: str, url: str) -> str:
    return f"<{url}|{_quoted(words)}>" if url else _quoted(words)


def _quoted(words: str) -> str:
    """Text that cannot mention anyone, format the line, or hide a link."""
    plain = _OPENING_UNDERSCORE.sub("ˍ", excerpt(words, LONGEST_QUOTE).translate(_LOOK_ALIKES))
    return escape(plain, quote=False).replace("@", "@\N{ZERO WIDTH SPACE}")
