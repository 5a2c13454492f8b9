"""What became of an address, told from the database alone."""

from dataclasses import dataclass

from django.db.models import Q

from collection.models import ScraperSetting
from collection.models.secret_headers import split_credentials
from collection.monitoring import health
from collection.pipeline.single import BY_HAND
from collection.sources import naming
from collection.sources.explain.answers import MOST_ANSWERS, Answer, Disposition, dated, sentences
from collection.sources.explain.articles import about_articles
from processing.models import Origin
from processing.text.links import canonical_url, page_address, paper_url, spellings

MOST_NAMES = 3


@dataclass(frozen=True, slots=True)
class Explanation:
    url: str
    answers: list[Answer]  # never empty

    @property
    def verdict(self) -> Disposition:
        return self.answers[0].verdict


def explain(typed: str) -> Explanation:
    """Raises ValidationError if `typed` is neither an address nor an arXiv id or category."""
    if paper := naming.paper_id(typed):
        url, answers = paper_url(paper), []
    elif query := (fields := naming.source_fields(typed))["arxiv_query"]:
        nobody = Answer(Disposition.NEVER_LISTED, "No source asks arXiv for exactly this.")
        answers = _about_sources(Q(arxiv_query__iexact=query))
        return Explanation(f"arxiv:{query}", answers or [nobody])
    else:
        given = split_credentials(fields["url"])[0]
        url = canonical_url(given)
        answers = _about_sources(Q(url__in=spellings(given) | spellings(url)))
    answers += about_articles(url)
    answers.sort(key=lambda answer: list(Disposition).index(answer.verdict))
    return Explanation(url, answers or [_never_listed(url)])


def _about_sources(wanted: Q) -> list[Answer]:
    sources = health.worst_first(ScraperSetting.objects.filter(wanted))[:MOST_ANSWERS]
    return [_about_source(source) for source in sources]


def _about_source(source: ScraperSetting) -> Answer:
    state = health.state_of(source)
    last_read = dated("It was last read at", source.last_success_at)
    if source.last_error:
        last_read = sentences(dated("It was last tried at", source.last_run_at), last_read)
    cause = sentences(f"{state.label}.", source.last_error, source.gap, last_read, state.advice)
    next_try_at = source.retry_at if source.enabled and source.interval_minutes else None
    return Answer(Disposition.SOURCE, cause, source.source, source.pk, next_try_at)


def _never_listed(url: str) -> Answer:
    host = page_address(url).partition("/")[0].partition("?")[0]
    on_site = (
        Q(url__icontains=f"//{host}/") | Q(url__icontains=f".{host}/") | Q(url__iendswith=host)
    )
    neighbours = health.worst_first(ScraperSetting.objects.filter(on_site))[:MOST_NAMES]
    states = ", ".join(f"“{s}” ({health.state_of(s).label.lower()})" for s in neighbours)
    cause = "No source has had this address among its entries."
    if Origin.objects.filter(setting=None).exclude(name=BY_HAND).exists():
        cause = (
            "No present source has had this address among its entries. "
            "Of sources that were removed, only the articles are remembered."
        )
    nearby = states and f"Sources on the same site: {states}."
    return Answer(Disposition.NEVER_LISTED, sentences(cause, nearby))
