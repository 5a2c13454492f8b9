"""The page of a list: the queue, or another status."""

from typing import Any

from django.contrib import messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect

from processing.admin.review import navigation
from processing.admin.review.article_list import (
    CURSOR_PARAMETERS,
    FILTER_PARAMETERS,
    TITLES,
    ArticleList,
    count_label,
    cursor_in,
)
from processing.admin.review.base import ReviewView, local_url
from processing.admin.review.filter_form import FilterForm
from processing.admin.review.rows import rows_for
from processing.admin.review.selection import Snapshot
from processing.models import Article
from processing.query.filters import ArticleFilter
from processing.text.cleaning import one_line

PARAMETERS = {*FILTER_PARAMETERS, *CURSOR_PARAMETERS, "order"}


class ListView(ReviewView):
    def get(self, request: HttpRequest) -> HttpResponse:
        shown = self._checked_list()
        before = cursor_in(request.GET, "before")
        page = shown.page_before(before) if before else shown.page(cursor_in(request.GET, "after"))
        rows = rows_for(page.places, shown, after=page.start)
        is_whole = not (page.has_previous or page.has_next)
        # Counting a search would run it twice.
        size = len(rows) if is_whole else None if shown.filter.search else shown.size
        snapshot = Snapshot.now()
        may_end = rows and shown.filter.is_queue and "dismiss" in self.actions
        return self._render(
            shown,
            page=page,
            rows=rows,
            size=count_label(size) if size else "",
            snapshot=snapshot,
            rest_url=may_end
            and shown.url("rest", at=rows[0].place, after=page.start, as_of=snapshot),
            page_url=shown.url(after=page.start),
            previous_url=page.has_previous and rows and shown.url(before=page.places[0]),
            next_url=page.has_next and shown.url(after=page.places[-1]),
            orders=navigation.orders(shown),
            divisions=navigation.divisions(shown),
            actions=self.actions,
        )

    def post(self, request: HttpRequest) -> HttpResponseBase:
        """Runs an action on the selected rows, or on the whole list."""
        articles = self._checked_list().filter.apply(Article.objects.all())
        selected = request.POST.getlist(ACTION_CHECKBOX_NAME)
        page_url = local_url(request.POST.get("page")) or request.get_full_path()
        if request.POST.get("select_across") == "1":
            articles = Snapshot.parse(request.POST.get("as_of", "")).among(articles, self.user)
        elif selected:
            articles = articles.filter(pk__in=selected)
        else:
            messages.warning(request, "Select some articles first.")
            return HttpResponseRedirect(page_url)
        return self.run_action(articles, page_url)

    def refuse(self, error: ValidationError) -> HttpResponse:
        return self._render(self._unfiltered, error=error.messages[0], page_url="")

    def _checked_list(self) -> ArticleList:
        # A mistyped filter must not pass for a list of matches. The admin's own start with "_".
        if unknown := [name for name in self.request.GET.keys() - PARAMETERS if name[:1] != "_"]:
            raise ValidationError(f"There is no filter named “{one_line(min(unknown))}”.")
        return self.article_list

    @property
    def _unfiltered(self) -> ArticleList:
        status = self.article_list.filter.status
        return ArticleList(ArticleFilter(status=status if status in TITLES else ""))

    def _render(self, valid: ArticleList, **values: Any) -> HttpResponse:
        return self.render(
            "list",
            title=valid.title,
            navigation=navigation.Navigation.of(valid),
            filters=FilterForm(self.article_list),
            unfiltered=self._unfiltered,
            any_status=valid.changed(status=""),
            briefing_link=navigation.briefing_link(valid, self.user),
            ways_out=navigation.ways_out(valid, self.user),
            may_add=self.model_admin.has_add_permission(self.request),
            **values,
        )
