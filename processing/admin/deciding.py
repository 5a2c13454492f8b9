"""The buttons that take a decision or take one back.

Each works as a plain form. Pressed by the list's script, it answers with the parts of the page
that changed, so that a decision is one request.
"""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme

from processing.admin.analysis_form import VerdictForm
from processing.admin.changelist import tabs_for
from processing.admin.desk import DeskView
from processing.models import Article
from processing.review import decisions
from processing.review.splitting import split
from processing.review.undo import undo

MOST_COPIES_REDRAWN = 200


class Button(DeskView):
    @property
    def page_url(self) -> str:
        """The page on which the button was pressed."""
        url = self.request.POST.get("page", "")
        is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, None)
        return url if is_ours else self.listing.url()

    def row_url(self, article_id: UUID) -> str:
        return f"{self.page_url}#article-{article_id}"

    def redraw(self, story: UUID, status: int = HTTPStatus.OK, **context: Any) -> HttpResponse:
        copies = Article.objects.filter(story=story).select_related("analysis").defer("content")
        context |= {
            "articles": copies[:MOST_COPIES_REDRAWN],
            "listing": self.listing,
            "tabs": tabs_for(self.listing),
            "trail": self.trail,
        }
        template = "admin/processing/article/changes.html"
        return TemplateResponse(self.request, template, context, status=status)

    def back(self, message: str, level: int = messages.SUCCESS, url: str = "") -> HttpResponse:
        messages.add_message(self.request, level, message)
        return self.leave_for(url or self.page_url)


class GiveVerdict(Button):
    def post(self, request: HttpRequest, object_id: str) -> HttpResponse:
        form = VerdictForm(request.POST)
        if not form.is_valid():
            raise BadRequest("A verdict is needed.")
        try:
            self.require(decisions.may_decide(self.user, self.article))
            analysis = decisions.give_verdict(self.article, self.user, **form.cleaned_data)
        except Article.DoesNotExist:
            return self.back("That article has been deleted.", messages.WARNING)
        except decisions.Conflict as conflict:
            warning = f"{conflict} Your decision on “{self.article}” was not saved."
            if self.scripted:
                return self.redraw(self.article.story, HTTPStatus.CONFLICT, warning=warning)
            return self.back(warning, messages.WARNING)
        self.trail.add_analysis(analysis, self.row_url(self.article.pk))
        if self.scripted:
            return self.redraw(self.article.story)
        return HttpResponseRedirect(self.page_url)


class Undo(Button):
    def post(self, request: HttpRequest) -> HttpResponse:
        self.require(any(self.user.has_perm(f"processing.{v}_analysis") for v in ("add", "change")))
        step = self.trail.pop()
        if step is None:
            return self.back("There is nothing to undo.", messages.INFO)
        try:
            undone = undo(UUID(step.decision), self.user)
        except decisions.Conflict as conflict:
            return self.back(f"Not undone: {step.description} {conflict}", messages.WARNING)
        notice = f"Undone: {step.description}"
        article_id = undone[0].pk
        row_is_in_view = str(article_id) in request.POST.getlist("shown")
        if self.scripted and row_is_in_view and step.url == self.row_url(article_id):
            return self.redraw(undone[0].story, notice=notice, focus=article_id)
        return self.back(notice, url=step.url)


class Withdraw(Button):
    def post(self, request: HttpRequest, object_id: str, seen: UUID) -> HttpResponse:
        self.require(self.user.has_perm("processing.delete_analysis"))
        try:
            decisions.return_to_queue(self.article, self.user, seen=seen)
        except decisions.Conflict as conflict:
            return self.back(f"{conflict} It was left as it is.", messages.WARNING)
        return self.back("The article is back in the queue.")


class Split(Button):
    def post(self, request: HttpRequest, object_id: str) -> HttpResponse:
        self.require(self.user.has_perm("processing.change_analysis"))
        split(self.article, self.user)
        return self.back(f"“{self.article}” is now a story of its own.")
