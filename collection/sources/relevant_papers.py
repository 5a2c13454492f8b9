"""Fetches a paper's PDF once a person has marked it relevant, for sources that ask for that."""

from collections.abc import Sequence
from itertools import batched
from typing import Any

from django.dispatch import receiver

from collection.models import ScraperSetting
from processing.models import Article
from processing.review.signals import Change, analyses_changed
lazy from collection.sources.pdf_requests import fetch_pdf


@receiver(analyses_changed)
def fetch_pdfs(changes: Sequence[Change], **kwargs: Any) -> None:
    asking = ScraperSetting.objects.filter(pdf_if_relevant=True).values("origin")
    for ids in batched((change.article_id for change in changes if change.newly_relevant), 500):
        for paper in Article.objects.filter(
            pk__in=ids, source_memberships__origin__in=asking
        ).distinct():
            fetch_pdf(paper)
