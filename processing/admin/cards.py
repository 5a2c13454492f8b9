"""What the desk says about an article besides its text, for many articles in two queries."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Count, TextField, Window
from django.db.models.functions import Left, Length, RowNumber
from django.utils.html import format_html
from django.utils.safestring import SafeString

from processing.admin.listing import Listing, Place
from processing.admin.marks import marked
from processing.keywords import KeywordFilter
from processing.models import Article, TextSource
from processing.search.query import parse

EXCERPT_LENGTH = 280
CHARACTERS_A_MINUTE = 1400
UNSPACED_CHARACTERS_A_MINUTE = 400  # Chinese, Japanese and the like
LONGEST_USUAL_WORD = 20  # on average; beyond it, the script has no spaces
_LAST_WORD = re.compile(r"\s\S{0,20}\Z")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)


@dataclass(frozen=True)
class Card:
    article: Article  # without its text
    place: Place
    listing: Listing
    opening: str
    length: int
    has_sections: bool
    copies: Sequence[Article]  # the story's first few, which may include this one
    story_size: int

    @property
    def url(self) -> str:
        return self.listing.url("change", self.article.pk, rank=self.place.rank)

    @property
    def source_url(self) -> str:
        return self.listing.changed(source=self.article.origin.name).url()

    @property
    def original_url(self) -> str:
        return self.article.url if _WEB_ADDRESS.match(self.article.url) else ""

    @cached_property
    def keywords(self) -> list[str]:
        matched = self.article.metadata.get("keywords")
        return [str(keyword) for keyword in matched] if isinstance(matched, list) else []

    @property
    def title(self) -> SafeString:
        return self.highlight(self.article.title or self.article.url)

    @property
    def excerpt(self) -> SafeString:
        if self.place.hit and self.place.hit.snippet:
            return marked(self.place.hit.snippet)
        if len(self.opening) <= EXCERPT_LENGTH:
            return self.highlight(self.opening)
        return format_html("{}…", self.highlight(_LAST_WORD.sub("", self.opening).rstrip(".,;: ")))

    @property
    def summary(self) -> str:
        """The analysis's, unless a search already shows a piece of it."""
        summary = self.article.analysis.summary if hasattr(self.article, "analysis") else ""
        snippet = "".join(text for text, _ in self.place.hit.snippet) if self.place.hit else ""
        return "" if snippet and snippet.strip("…") in summary else summary

    @property
    def minutes(self) -> int:
        spaced = len(self.opening) <= LONGEST_USUAL_WORD * len(self.opening.split())
        pace = CHARACTERS_A_MINUTE if spaced else UNSPACED_CHARACTERS_A_MINUTE
        return max(1, round(self.length / pace))

    @property
    def shortfall(self) -> str:
        """Says so when the text may not be the whole article."""
        text_source = self.article.metadata.get("text_source")
        if text_source == TextSource.ABSTRACT and not self.has_sections:
            return "Abstract only"
        return "Feed text only" if text_source == TextSource.FEED else ""

    @property
    def copies_not_shown(self) -> int:
        return self.story_size - len(self.copies)

    def highlight(self, text: str) -> SafeString:
        return marked(self._keyword_filter.split(text))

    @cached_property
    def _keyword_filter(self) -> KeywordFilter:
        """During a search its words stand out, in place of the source's keywords."""
        sought = parse(self.listing.filter.search or "").wanted
        words = [" ".join(term.words) + "*" * term.is_prefix for term in sought]
        return KeywordFilter(words or self.keywords)


def cards_for(places: Sequence[Place], listing: Listing, *, most_copies: int = 10) -> list[Card]:
    articles = (
        Article.objects.select_related("origin", "topic", "analysis")
        .defer("content")
        .annotate(
            opening=Left("content", EXCERPT_LENGTH + 1, output_field=TextField()),
            length=Length("content"),
            paper_length=Length("arxiv__sections"),
        )
        .in_bulk([place.pk for place in places])
    )
    stories = _copies({article.story for article in articles.values()}, most_copies)
    return [
        Card(
            article,
            place,
            listing,
            article.opening,
            max(article.length, article.paper_length or 0),
            (article.paper_length or 0) > len("{}"),
            *stories.get(article.story, ([], 1)),
        )
        for place in places
        if (article := articles.get(place.pk))
    ]


def _copies(stories: Collection[UUID], most: int) -> dict[UUID, tuple[list[Article], int]]:
    copies = (
        Article.objects.filter(story__in=stories)
        .select_related("origin")
        .only("story", "title", "scraped_at", "origin__name")
        .annotate(
            number=Window(RowNumber(), partition_by="story", order_by=("scraped_at", "id")),
            story_size=Window(Count("pk"), partition_by="story"),
        )
        .filter(number__lte=most, story_size__gt=1)
        .order_by("number")
    )
    shown: defaultdict[UUID, list[Article]] = defaultdict(list)
    sizes = {}
    for copy in copies:
        shown[copy.story].append(copy)
        sizes[copy.story] = copy.story_size
    return {story: (shown[story], size) for story, size in sizes.items()}
