from collections.abc import Collection

from collection.models import ScraperSetting
from collection.scrapers.arxiv import ArxivScraper
from collection.scrapers.base import Scraper
from collection.scrapers.blog import BlogScraper
from collection.scrapers.context import ScraperContext
from collection.scrapers.rss import RssScraper
from collection.scrapers.sitemap import SitemapScraper
from processing.models import SourceType

_SCRAPERS: dict[str, type[Scraper]] = {
    SourceType.RSS: RssScraper,
    SourceType.ARXIV: ArxivScraper,
    SourceType.BLOG: BlogScraper,
}


def scraper_class(source_type: str) -> type[Scraper]:
    """For asking what a type of source is like, without collecting from one."""
    return _SCRAPERS[source_type]


class ScraperFactory:
    def __init__(self, context: ScraperContext) -> None:
        self._context = context

    def create(self, setting: ScraperSetting, known_urls: Collection[str] = ()) -> Scraper:
        """`known_urls` are the posts that a blog has listed lately."""
        scraper = scraper_class(setting.source_type)
        if scraper is BlogScraper and "links" not in setting.filled_selectors:
            scraper = SitemapScraper
        return scraper(setting, self._context, known_urls=known_urls)
