"""Answers whether an address is already known."""

from collections.abc import Collection
from uuid import UUID

from processing.models import Alias, Article, ArxivMetadata, DeletedArticle
from processing.models.url_hash import UrlHash


class DedupService:
    def find_existing(self, url: str, entry_key: str = "") -> Article | None:
        url_hash = UrlHash.from_url(url, entry_key).value
        aliased = "" if entry_key else Alias.objects.resolve([url]).get(url, "")
        found = self.find_all([url_hash, aliased])
        return found.get(url_hash) or found.get(aliased)

    def needs_analysis(self, article: Article) -> bool:
        return not hasattr(article, "analysis")

    def find_all(self, url_hashes: Collection[str]) -> dict[str, Article]:
        stored = Article.objects.filter(url_hash__among=url_hashes).select_related(
            "arxiv", "analysis"
        )
        return {article.url_hash: article for article in stored}

    def ids(self, url_hashes: Collection[str]) -> dict[str, UUID]:
        return dict(
            Article.objects.filter(url_hash__among=url_hashes).values_list("url_hash", "pk")
        )

    def deleted(self, url_hashes: Collection[str]) -> set[str]:
        return set(DeletedArticle.objects.filter(pk__among=url_hashes).values_list("pk", flat=True))

    def known(self, url_hashes: Collection[str]) -> set[str]:
        """The hashes of articles that are stored, or were stored and then deleted."""
        stored = Article.objects.filter(url_hash__among=url_hashes).values_list(
            "url_hash", flat=True
        )
        return set(stored) | self.deleted(url_hashes)

    def awaiting(self, url_hashes: Collection[str]) -> set[str]:
        stored = Article.objects.filter(url_hash__among=url_hashes, awaiting=True)
        return set(stored.values_list("url_hash", flat=True))

    def papers_without_pdf(self, url_hashes: Collection[str]) -> set[str]:
        papers = ArxivMetadata.objects.filter(
            article__url_hash__among=url_hashes, pdf_available=False
        )
        return set(papers.values_list("article__url_hash", flat=True))
