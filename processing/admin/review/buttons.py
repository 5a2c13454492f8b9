"""The buttons that take a step or take one back.

Each works as a plain form. Pressed by the page's script, it answers with the parts of the page
that changed, so that a decision is one request.
"""

from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404

from processing.admin.review.analysis_form import SeenForm
from processing.admin.review.article_list import ArticleList
from processing.admin.review.base import ReviewView, local_url
from processing.admin.review.navigation import Navigation
from processing.admin.review.rest import SpotCheck
from processing.admin.review.undo_stack import quoted
from processing.models import Article, Verdict
from processing.review import decisions
from processing.review.revisions import analysis_of
from processing.review.splitting import split
from processing.review.undo import undo

MOST_COPIES_REDRAWN = 200


class Button(ReviewView):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        query = QueryDict(urlsplit(self.page_url).query)
        self.article_list, self.spot_check = ArticleList.from_query(query), SpotCheck.of(query)
        try:
            return self.press()
        except Article.DoesNotExist:
            return self.answer(warning="That article has been deleted.", then=self.page_url)
        except decisions.Conflict as conflict:
            return self.answer(warning=f"{conflict} It was left as it is.", then=self.page_url)

    def press(self) -> HttpResponse:
        raise NotImplementedError

    @cached_property
    def page_url(self) -> str:
        """The page on which the button was pressed."""
        return local_url(self.request.POST.get("page")) or self.article_list.url()

    @property
    def seen(self) -> Any:
        """The decision that the page showed."""
        form = SeenForm(self.request.GET)
        return form.cleaned_data["seen"] if form.is_valid() else None

    def answer(
        self, *, then: str = "", redraw: Article | None = None, **values: Any
    ) -> HttpResponse:
        """`then` is the page to show next. `redraw` is an article whose row has changed."""
        if not self.scripted:
            messages.warning(self.request, values.get("warning", ""))
            messages.success(self.request, values.get("notice", ""))
            return self.leave_for(then or self.page_url)
        if redraw:
            copies = Article.objects.filter(story=redraw.story).select_related("analysis")
            values |= {"articles": copies.defer("content")[:MOST_COPIES_REDRAWN]}
            values |= {"spot_check": self.spot_check}
            with suppress(ValidationError):  # its topic may have been deleted meanwhile
                values |= {"navigation": Navigation.of(self.article_list)}
        return self.leave_for(then, **values) if then else self.changes(**values)


class GiveVerdict(Button):
    def press(self) -> HttpResponse:
        article, verdict = self.article, self.request.POST.get("verdict", "")
        if verdict not in Verdict.values:
            raise BadRequest("A verdict is needed.")
        try:
            if not decisions.may_decide(self.user, article):
                self.require(self.user.has_perm("processing.add_analysis"))
                raise decisions.Conflict(article.analysis)  # it was awaiting when they saw it
            analysis = decisions.give_verdict(article, self.user, verdict, seen=self.seen)
        except decisions.Conflict as conflict:
            warning = f"Your verdict on {quoted(article)} was not saved. {conflict}"
            return self.answer(warning=warning, redraw=article, status=HTTPStatus.CONFLICT)
        self.undo_stack.push_decision(
            analysis_of(article), analysis, f"{self.page_url}#article-{article.pk}"
        )
        return self.answer(redraw=article)


class Undo(Button):
    def press(self) -> HttpResponse:
        verbs = ("add", "change", "delete")
        self.require(any(self.user.has_perm(f"processing.{verb}_analysis") for verb in verbs))
        if not (entry := self.undo_stack.top):
            if not self.undo_stack.named:
                return self.answer(notice="There is nothing to undo.")
            return self.answer(warning="That step has been undone already, or is over a day old.")
        try:
            article, *_ = undo(entry.step, self.user)
        except decisions.Conflict:
            warning = f"Not undone, because it has been changed since: {entry.description}"
            self.undo_stack.remove(entry)
            return self.answer(warning=warning, status=HTTPStatus.CONFLICT)
        self.undo_stack.remove(entry)
        return self.answer(notice=f"Undone: {entry.description}", redraw=article, then=entry.url)


class ReturnToQueue(Button):
    def press(self) -> HttpResponse:
        self.require(self.user.has_perm("processing.delete_analysis"))
        step = decisions.return_to_queue(self.article, self.user, seen=self.seen)
        self.undo_stack.push(step, f"Returned {quoted(self.article)} to the queue.", self.page_url)
        return self.answer(notice="Its analysis is kept in the history.", then=self.page_url)


class Restore(Button):
    def press(self) -> HttpResponse:
        self.require(decisions.may_decide(self.user, self.article))
        analyses = self.article.revisions.exclude(verdict="")
        typed = self.request.POST.get("revision", "")[:18]
        revision = get_object_or_404(analyses, pk=typed if typed.isdecimal() else None)
        step = decisions.restore(revision, self.user, seen=self.seen)
        description = f"Brought back an earlier analysis of {quoted(self.article)}."
        self.undo_stack.push(step, description, self.page_url)
        return self.answer(then=self.page_url)


class Split(Button):
    def press(self) -> HttpResponse:
        self.require(self.user.has_perm("processing.change_analysis"))
        if step := split(self.article, self.user):
            self.undo_stack.push(step, f"Split off {quoted(self.article)}.", self.page_url)
        return self.answer(notice="That copy is now a story of its own.", then=self.page_url)
