"""What the pages say about an article besides its text, for many articles in a few queries."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlsplit
from uuid import UUID

from django.db.models import Count, TextField, Window
from django.db.models.functions import Left, Length, RowNumber
from django.utils.html import format_html
from django.utils.safestring import SafeString

from processing.admin.highlights import highlighted
from processing.admin.review.article_list import ArticleList
from processing.keywords import KeywordFilter
from processing.models import Article, TextSource
from processing.query.memberships import topic_names
from processing.query.paging import Cursor
from processing.ranking.scores import scores_of
from processing.search import highlight_terms, snippets_for
from processing.search.snippets import Snippet
from processing.text.links import absolute_url

EXCERPT_LENGTH = 280
CHARACTERS_A_MINUTE = 1400
UNSPACED_CHARACTERS_A_MINUTE = 400  # Chinese, Japanese and the like
LONGEST_USUAL_WORD = 20  # on average; beyond it, the script has no spaces
_LAST_WORD = re.compile(r"\s\S{0,20}\Z")


@dataclass(frozen=True)
class ArticleRow:
    article: Article  # without its text
    place: Cursor
    url: str
    article_list: ArticleList
    opening: str
    length: int
    has_sections: bool
    snippet: Snippet  # the passage that a search matched
    searched: KeywordFilter | None
    topics: Sequence[str]
    lifting_words: Sequence[str]
    copies: Sequence[Article]  # the story's first few, which may include this one
    story_size: int

    @property
    def query(self) -> str:
        """Puts another copy of the story in this row's place."""
        return urlsplit(self.url).query

    @property
    def source_url(self) -> str:
        return self.article_list.changed(source=self.article.origin.name).url()

    @property
    def original_url(self) -> str:
        return absolute_url(self.article.url, "")

    @property
    def pdf_url(self) -> str:
        return absolute_url(str(self.article.metadata.get("pdf_url") or ""), "")

    @property
    def doi_url(self) -> str:
        doi = self.article.metadata.get("doi")
        return f"https://doi.org/{quote(str(doi))}" if doi else ""

    @property
    def categories(self) -> list[str]:
        return self._listed("categories")

    @cached_property
    def keywords(self) -> list[str]:
        return self._listed("keywords")

    @property
    def title(self) -> SafeString:
        return self.highlight(self.article.title or self.article.url)

    @property
    def excerpt(self) -> SafeString:
        if self.snippet:
            return highlighted(self.snippet)
        if len(self.opening) <= EXCERPT_LENGTH:
            return self.highlight(self.opening)
        return format_html("{}…", self.highlight(_LAST_WORD.sub("", self.opening).rstrip(".,;: ")))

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
        return highlighted(self._keyword_filter.split(text))

    @cached_property
    def _keyword_filter(self) -> KeywordFilter:
        """During a search its words stand out, in place of the source's keywords."""
        return self.searched or KeywordFilter(self.keywords)

    def _listed(self, key: str) -> list[str]:
        values = self.article.metadata.get(key)
        return list(map(str, values)) if isinstance(values, list) else []


def rows_for(
    places: Sequence[Cursor], shown: ArticleList, *, most_copies: int = 10, **way_back: Any
) -> list[ArticleRow]:
    """`way_back` goes into the address of each article's page."""
    ids = [place.pk for place in places]
    articles = (
        Article.objects.select_related("origin", "analysis")
        .defer("content")
        .annotate(
            opening=Left("content", EXCERPT_LENGTH + 1, output_field=TextField()),
            length=Length("content"),
            paper_length=Length("arxiv__sections"),
        )
        .in_bulk(ids)
    )
    stories = _copies({article.story for article in articles.values()}, most_copies)
    snippets = snippets_for(ids, shown.filter.search) if shown.filter.search else {}
    terms = highlight_terms(shown.filter.search or "")
    searched = KeywordFilter(terms) if terms else None
    scores = scores_of(ids, shown.filter.scope) if shown.filter.is_queue else {}
    topics = topic_names(ids)
    return [
        ArticleRow(
            article,
            place,
            shown.url(
                "change", place.pk, at=place if place.walk or place.time else None, **way_back
            ),
            shown,
            article.opening,
            max(article.length, article.paper_length or 0),
            (article.paper_length or 0) > len("{}"),
            snippets.get(place.pk, []),
            searched,
            topics[place.pk],
            scores[place.pk].words if place.pk in scores else [],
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
