"""The article page: the text, and the analysis form beside it."""

import re
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.safestring import SafeString

from processing.admin.review.analysis_form import AnalysisForm, save_buttons
from processing.admin.review.article_list import cursor_in
from processing.admin.review.base import ReviewView, local_url
from processing.admin.review.history import history_of, unsaved_text
from processing.admin.review.rows import ArticleRow, rows_for
from processing.models import Analysis, Article
from processing.query.paging import Cursor
from processing.review import decisions
from processing.review.findings import Findings
from processing.review.relevance import relevance_of
from processing.review.revisions import analysis_of

MOST_COPIES = 100
HEADINGS = {"Abstract": "Front matter"}  # the abstract itself already stands above the sections
HAVE_THEIR_OWN_BUTTON = ("dismiss", "delete_selected")


class InList(ReviewView):
    """A view of one article. Its address says where that stands in the list (`at`), which page
    the reviewer came from (`after`), or what other page they are to return to (`back`)."""

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.at = request.GET.get("at", "")
        self.back = local_url(request.GET.get("back"))

    def url(self, view: str, place: Cursor | None = None) -> str:
        pk, at = (place.pk, place) if place else (self.article.pk, self.at)
        after = self.request.GET.get("after")
        return self.article_list.url(view, pk, at=at, after=after, back=self.back)

    def neighbour(self, *, backwards: bool = False) -> Cursor | None:
        place = cursor_in(self.request.GET, "at")
        return self.article_list.neighbour(self.article.pk, place, backwards=backwards)

    def go_to(self, place: Cursor | None, *, backwards: bool = False) -> HttpResponse:
        if place:
            return self.leave_for(self.url("change", place))
        if self.article_list.size:  # or the list will say that it is clear
            end = "first" if backwards else "last"
            messages.info(self.request, f"That was the {end} in this list.")
        return self.leave_for(self.article_list.url())


class Next(InList):
    """Looked up when asked for, so that it passes over what others have decided meanwhile."""

    backwards = False

    def get(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return self.go_to(self.neighbour(backwards=self.backwards), backwards=self.backwards)


class Previous(Next):
    backwards = True


class BackToList(InList):
    def get(self, request: HttpRequest, object_id: str) -> HttpResponse:
        shown, start = self.article_list, cursor_in(request.GET, "after")
        if place := cursor_in(request.GET, "at") or shown.walk.cursor_of(self.article.pk):
            start = shown.start_of_page_with(place, start)
        return self.leave_for(f"{shown.url(after=start)}#article-{self.article.pk}")


class ArticlePage(InList):
    def get(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return self._render(self._form())

    def post(self, request: HttpRequest, object_id: str) -> HttpResponseBase:
        if "action" in request.POST:
            return self.run_action(Article.objects.filter(pk=self.article.pk), self.url("change"))
        try:
            self.require(decisions.may_decide(self.user, self.article))
            form = self._form(request.POST)
            if not form.is_valid():
                return self._render(form, warning="Not saved: correct the form first.")
            before = analysis_of(self.article)
            self.undo_stack.push_decision(before, self._save(form), self.url("change"))
        except decisions.Conflict as conflict:
            if conflict.current and conflict.current.to_check:  # the form was blank
                self.article.analysis = conflict.current
                form = self._form()
            return self._render(form, conflict=conflict)
        except Article.DoesNotExist:
            title, typed = "The article has been deleted", AnalysisForm(request.POST)
            return self.render("deleted", HTTPStatus.GONE, title=title, form=typed)
        return self.leave_for(self.back) if self.back else self._go_on()

    def _form(self, data: Any = None) -> AnalysisForm:
        saved = analysis_of(self.article)
        self.taken_back = unsaved_text(self.article, self.user.get_username())
        return AnalysisForm(data, shown=self.taken_back or (Findings.of(saved) if saved else None))

    def _save(self, form: AnalysisForm) -> Analysis:
        findings, seen = form.findings, form.cleaned_data["seen"]
        if seen or findings.has_text:
            return decisions.decide(self.article, self.user, findings, seen=seen)
        return decisions.give_verdict(self.article, self.user, findings.verdict)

    def _go_on(self) -> HttpResponse:
        place = self.neighbour()
        if place and self.scripted:  # spares the page's script a second request
            with suppress(Article.DoesNotExist):
                self.article = Article.objects.select_related("analysis").get(pk=place.pk)
                self.at = str(place)
                return self._render(self._form())
        return self.go_to(place)

    def _render(
        self, form: AnalysisForm, conflict: decisions.Conflict | None = None, **values: Any
    ) -> HttpResponse:
        article, request = self.article, self.request
        place = Cursor.parse(self.at) if self.at else Cursor(article.pk)
        way_back = {"after": request.GET.get("after"), "back": self.back}
        places = [replace(place, pk=article.pk)]
        rows = rows_for(places, self.article_list, most_copies=MOST_COPIES, **way_back)
        if not rows:
            raise Article.DoesNotExist
        row, analysis = rows[0], analysis_of(rows[0].article)
        sections = article.arxiv.sections if hasattr(article, "arxiv") else {}
        return self.render(
            "article",
            HTTPStatus.CONFLICT if conflict else HTTPStatus.OK,
            title=article.title,
            row=row,
            article=row.article,
            paragraphs=_paragraphs(article.content, row),
            sections=[
                (HEADINGS.get(name, name), _paragraphs(text, row))
                for name, text in sections.items()
            ],
            paper_tools=self.model_admin.paper_tools(request, article),
            relevance=relevance_of([article.origin_id])[article.origin_id],
            analysis=analysis,
            history=history_of(row.article),
            form=form,
            taken_back=self.taken_back and not form.is_bound,
            # After a mistake in the form, the reviewer has still seen only what they saw before.
            seen=form["seen"].data if form.errors else analysis and analysis.decision,
            conflict=conflict,
            buttons=save_buttons(None if conflict else analysis),
            may_decide=decisions.may_decide(self.user, row.article),
            may_delete=self.model_admin.has_delete_permission(request, article),
            actions={n: a for n, a in self.actions.items() if n not in HAVE_THEIR_OWN_BUTTON},
            back=self.back,
            page_url=self.url("change"),
            urls={view: self.url(view) for view in ("previous", "next", "list")},
            **values,
        )


def _paragraphs(text: str, row: ArticleRow) -> list[SafeString]:
    return [row.highlight(part) for part in re.split(r"\n{2,}", str(text)) if part.strip()]
