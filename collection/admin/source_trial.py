"""The form's "Test" button. It has a view of its own, because the form's is one transaction."""

from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from collection.admin.look_up import give_held_login
from collection.admin.pages import TEMPLATES
from collection.admin.source_form import UNSUITED, SourceForm
from collection.admin.source_status import unused_headers_warning
from collection.extraction.selectors import PAGE_KEYS, SELECTOR_KEYS
from collection.models import ScraperSetting
from collection.sources.preview.previewer import goes_on
from collection.sources.preview.trial import Sample, Trial, try_out
from collection.web.browser.installation import browser_problem
from processing.admin.highlights import highlighted
from processing.keywords import KeywordFilter

type Pieces = list[tuple[str, bool]]  # text, and whether it is a keyword

ENTRIES_SHOWN = 200
TEXT_SHOWN = 20_000
EXCERPT_LENGTH = 160
CONTEXT_LENGTH = 50
MATCHES_SHOWN = 3


@require_POST
def results(request: HttpRequest, model_admin: Any, pk: int | None = None) -> HttpResponse:
    is_allowed = model_admin.has_change_permission if pk else model_admin.has_add_permission
    if not is_allowed(request):
        raise PermissionDenied
    form = SourceForm(
        request.POST, instance=get_object_or_404(ScraperSetting, pk=pk) if pk else None
    )
    context: dict[str, Any] = {"problems": _problems(form)}
    if not context["problems"]:
        source = form.instance
        form.apply_secrets()
        if not pk:
            give_held_login(request, source)
        context = _shown(source, try_out(source))
    return TemplateResponse(request, f"{TEMPLATES}/source/trial.html", context)


def _problems(form: SourceForm) -> list[str]:
    """A test needs no name, and answers a blog that has no links selector with suggestions."""
    suggests = "links" not in UNSUITED.get(form.data.get("source_type", ""), ["links"])
    problems = [
        f"{field.label}: {e}" for field in form if field.name != "source" for e in field.errors
    ]
    return problems + ([] if suggests else list(map(str, form.errors.get(NON_FIELD_ERRORS, []))))


def _shown(source: ScraperSetting, trial: Trial) -> dict[str, Any]:
    keywords = trial.keywords
    verdicts = [entry.is_kept for entry in trial.entries if entry.match]
    return {
        "trial": trial,
        "notes": filter(
            None,
            [
                unused_headers_warning(source),
                *([trial.listing.warning, trial.listing.gap] if trial.listing else []),
            ],
        ),
        "offers_browser": trial.needs_browser and not source.use_browser,
        "browser_problem": browser_problem,
        "has_more": trial.listing and goes_on(trial.listing),
        "counts": _match_counts(source, trial),
        "keywords": keywords.wanted + keywords.unwanted,
        "kept": verdicts.count(True),
        "dropped": verdicts.count(False),
        "unjudged": len(trial.entries) - len(verdicts),
        "entries": [
            (
                entry,
                highlighted(keywords.split(entry.job.title or entry.job.url)),
                highlighted(_excerpt(keywords, entry.text)),
            )
            for entry in trial.entries[:ENTRIES_SHOWN]
        ],
        "samples": [
            (sample, highlighted(keywords.split(_text(sample)))) for sample in trial.samples
        ],
    }


def _match_counts(source: ScraperSetting, trial: Trial) -> list[tuple[str, str, list[int]]]:
    """Each selector with its matches: on the listing, or on each page that was read."""
    if not trial.listing:
        return []
    articles = [sample.article for sample in trial.samples if sample.article]
    pages = [article.page.matches for article in articles if article.page]
    selectors = source.selectors or {}
    return [
        (key, selectors[key], [found.get(key, 0) for found in places])
        for key in SELECTOR_KEYS
        if key in selectors
        for places in [pages if key in PAGE_KEYS else [trial.listing.matches]]
    ]


def _text(sample: Sample) -> str:
    return Truncator(sample.article.content if sample.article else "").chars(TEXT_SHOWN)


def _excerpt(keywords: KeywordFilter, text: str) -> Pieces:
    """The first matches with a little text around each, or else how the text begins."""
    pieces = keywords.split(text)
    hits = [at for at, (_, is_keyword) in enumerate(pieces) if is_keyword][:MATCHES_SHOWN]
    if not hits:
        return [(Truncator(text).chars(EXCERPT_LENGTH), False)]
    excerpt = []
    for at, (piece, is_keyword) in enumerate(pieces[: hits[-1] + 2]):
        if not is_keyword and len(piece) > 2 * CONTEXT_LENGTH:
            after_a_hit = piece[:CONTEXT_LENGTH].rsplit(" ", 1)[0] if at > hits[0] else ""
            before_a_hit = piece[-CONTEXT_LENGTH:].split(" ", 1)[-1] if at < hits[-1] else ""
            piece = f"{after_a_hit} … {before_a_hit}"
        excerpt.append((piece, is_keyword))
    return excerpt
