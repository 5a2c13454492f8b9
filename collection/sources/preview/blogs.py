"""A page of posts as a source: by selectors, or else through the site's sitemap."""

from dataclasses import replace

from collection.extraction.results import Survey
from collection.models import ScraperSetting
from collection.scrapers.sitemap_lookup import SitemapProposal, find_sitemap
from collection.sources.preview.drafts import Detection, NeedsBrowserError, listed, redraft
from collection.sources.preview.previewer import Previewer
from collection.web.download import Download
from collection.web.errors import UnusableError
from processing.models import SourceType


def as_blog(
    previewer: Previewer, page: ScraperSetting, download: Download, survey: Survey
) -> Detection:
    if survey.needs_javascript or not survey.links:
        site = redraft(page, source=survey.site_name, path_prefix=page.path_prefix)
        return _without_posts(previewer, site, download, survey)
    selectors = {"links": survey.links[0].selector, "next_page": survey.next_page}
    blog = redraft(
        page,
        source=survey.site_name,
        source_type=SourceType.BLOG,
        url=download.moved_to or page.url,
        path_prefix=page.path_prefix,
        selectors={key: selector for key, selector in selectors.items() if selector},
    )
    return replace(listed(previewer, blog), suggestions=survey.links)


def _without_posts(
    previewer: Previewer, page: ScraperSetting, download: Download, survey: Survey
) -> Detection:
    needs_browser = survey.needs_javascript and not page.use_browser
    if not previewer.is_offline and (
        proposal := previewer.call(find_sitemap, previewer.web, download.url, page.secrets)
    ):
        found = as_sitemap(previewer, page, proposal)
        cause = NeedsBrowserError() if needs_browser else "The page shows no posts."
        notes = (f"{cause} These come from the site's sitemap.",)
        return replace(found, notes=notes, needs_browser=needs_browser)
    if needs_browser:
        raise NeedsBrowserError
    raise UnusableError(
        "No list of posts was found on the page. Try the address of its blog or news page."
    )


def as_sitemap(previewer: Previewer, site: ScraperSetting, proposal: SitemapProposal) -> Detection:
    prefix = site.path_prefix or proposal.path_prefix
    blog = redraft(site, source_type=SourceType.BLOG, url=proposal.url, path_prefix=prefix)
    return listed(previewer, blog)
