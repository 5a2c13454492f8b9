"""The article page: the text, and the analysis form beside it."""

import re
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.safestring import SafeString

from processing.admin.analysis_form import AnalysisForm, save_buttons
from processing.admin.cards import Card, cards_for
from processing.admin.changelist import title_of
from processing.admin.desk import DeskView
from processing.admin.listing import Place
from processing.models import Analysis, Article
from processing.review import decisions
from processing.review.findings import Findings
from processing.review.relevance import relevance_of

MOST_COPIES = 100
HEADINGS = {"Abstract": "Front matter"}  # the abstract itself already stands above the sections
HAVE_THEIR_OWN_BUTTON = ("dismiss", "delete_selected")


class ArticlePage(DeskView):
    def get(self, request: HttpRequest, object_id: str) -> HttpResponse:
        saved = getattr(self.article, "analysis", None)
        # What was typed and then taken back is worth more than a model's draft, but not a person's.
        draft = self.trail.draft_for(self.article.pk) if not saved or saved.to_check else None
        findings = draft or (Findings.of(saved) if saved else None)
        return self._render(AnalysisForm(findings=findings))

    def post(self, request: HttpRequest, object_id: str) -> HttpResponseBase:
        if "action" in request.POST:
            this_one = Article.objects.filter(pk=self.article.pk)
            response = self.model_admin.response_action(request, this_one)
            return response or HttpResponseRedirect(request.get_full_path())
        form = AnalysisForm(request.POST)
        try:
            self.require(decisions.may_decide(self.user, self.article))
            if not form.is_valid():
                return self._render(form)
            self.trail.add_analysis(self._save(form), request.get_full_path())
        except decisions.Conflict as conflict:
            return self._render(form, conflict=conflict)
        except Article.DoesNotExist:
            context = self._context(title="The article has been deleted", form=form)
            template = "admin/processing/article/deleted.html"
            return TemplateResponse(request, template, context, status=HTTPStatus.GONE)
        place = _neighbour(self, forwards=True)
        return self._show_in_place(place) if place and self.scripted else _go_to(self, place)

    def _show_in_place(self, place: Place) -> HttpResponse:
        """Spares the page's script a second request."""
        self.article = Article.objects.select_related("analysis").get(pk=place.pk)
        self.rank = place.rank
        response = self.get(self.request, str(place.pk))
        response["Content-Location"] = self.listing.url("change", place.pk, rank=place.rank)
        return response

    def _save(self, form: AnalysisForm) -> Analysis:
        findings, seen = form.findings, form.cleaned_data["seen"]
        if seen or findings.has_text:
            return decisions.decide(self.article, self.user, findings, seen=seen)
        # A model may have written a summary since the page was shown. A blank form leaves it.
        return decisions.give_verdict(self.article, self.user, findings.verdict)

    def _render(
        self, form: AnalysisForm, conflict: decisions.Conflict | None = None
    ) -> HttpResponse:
        article, listing, rank, request = self.article, self.listing, self.rank, self.request
        cards = cards_for([Place(article.pk)], listing, most_copies=MOST_COPIES)
        if not cards:
            raise Article.DoesNotExist
        card = cards[0]
        analysis = getattr(card.article, "analysis", None)
        sections = article.arxiv.sections if hasattr(article, "arxiv") else {}
        actions = self.model_admin.get_action_choices(request, default_choices=[])
        context = self._context(
            title=article.title,
            card=card,
            article=card.article,
            paragraphs=_paragraphs(article.content, card),
            sections=[
                (HEADINGS.get(name, name), _paragraphs(text, card))
                for name, text in sections.items()
            ],
            relevance=relevance_of([article.origin_id])[article.origin_id],
            analysis=analysis,
            form=form,
            # After a mistake in the form, the reviewer has still seen only what they saw before.
            seen=form["seen"].data if form.errors else analysis and analysis.decision,
            conflict=conflict,
            buttons=save_buttons(None if conflict else analysis),
            may_decide=decisions.may_decide(self.user, card.article),
            may_delete=self.model_admin.has_delete_permission(request, article),
            actions=[action for action in actions if action[0] not in HAVE_THEIR_OWN_BUTTON],
            page_url=listing.url("change", article.pk, rank=rank),
            previous_url=listing.url("previous", article.pk, rank=rank),
            next_url=listing.url("next", article.pk, rank=rank),
        )
        status = HTTPStatus.CONFLICT if conflict else HTTPStatus.OK
        template = "admin/processing/article/reading.html"
        return TemplateResponse(request, template, context, status=status)

    def _context(self, **values: Any) -> dict[str, Any]:
        return self.model_admin.admin_site.each_context(self.request) | {
            "opts": Article._meta,
            "listing": self.listing,
            "list_title": title_of(self.listing),
            "trail": self.trail,
            **values,
        }


class Neighbour(DeskView):
    """Looked up when asked for, so that it passes over what others have decided meanwhile."""

    forwards = True

    def get(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return _go_to(self, _neighbour(self, self.forwards), self.forwards)


def _neighbour(view: DeskView, forwards: bool) -> Place | None:
    return view.listing.neighbour(view.article, view.rank or 0, forwards=forwards)


def _go_to(view: DeskView, place: Place | None, forwards: bool = True) -> HttpResponse:
    if place:
        return view.leave_for(view.listing.url("change", place.pk, rank=place.rank))
    messages.info(view.request, f"That was the {'last' if forwards else 'first'} in this list.")
    return view.leave_for(view.listing.url())


def _paragraphs(text: str, card: Card) -> list[SafeString]:
    return [card.highlight(part) for part in re.split(r"\n{2,}", str(text)) if part.strip()]
