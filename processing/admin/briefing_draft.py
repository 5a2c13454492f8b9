"""The page on which a draft is written. Its script sends each change by itself."""

from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse

from processing.admin.briefing_issue import BriefingView
from processing.delivery.briefings import editing
from processing.delivery.briefings.drafts import Aside, Draft
from processing.models import Topic, Verdict
from processing.models.briefing import Briefing
from processing.query.filters import Status


class _DraftView(BriefingView):
    @cached_property
    def topic(self) -> Topic | None:
        try:
            return Topic.objects.get(pk=pk) if (pk := self.request.GET.get("topic")) else None
        except Topic.DoesNotExist, ValidationError:
            raise Http404("There is no such topic.") from None

    @property
    def query(self) -> str:
        return f"?topic={self.topic.pk}" if self.topic else ""


class Preview(_DraftView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.publish(Draft.of(self.topic).document(), query=self.query)


class DraftPage(_DraftView):
    def get(self, request: HttpRequest) -> HttpResponse:
        draft = Draft.of(self.topic)
        return self.page(
            "admin/processing/briefing/draft.html",
            title=f"Draft briefing: {self.topic or 'all topics'}",
            default_title=str(Briefing(topic=self.topic)),
            csrf_cookie=settings.CSRF_COOKIE_NAME,
            longest=editing.LONGEST,
            **self._items(draft),
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        action = request.POST.get("action", "")
        try:
            number = forms.IntegerField().clean(request.POST.get("number"))
            with editing.editing(self.topic, number) as draft:
                self._apply(draft, action)
        except editing.RewrittenError:
            return JsonResponse(_texts(draft.briefing), status=HTTPStatus.CONFLICT)
        except editing.AlreadyIssuedError as error:
            answer = {"error": str(error), "issue": _page_of(error.issue)}
            return JsonResponse(answer, status=HTTPStatus.GONE)
        except ValidationError as error:
            return JsonResponse({"error": " ".join(error.messages)}, status=HTTPStatus.BAD_REQUEST)
        if action == "issue":
            return JsonResponse({"issue": _page_of(draft.briefing)})
        answer = _texts(draft.briefing)
        if action != "write":
            context = self._items(Draft(draft.briefing))
            answer["items"] = render_to_string("admin/processing/briefing/items.html", context)
        return JsonResponse(answer)

    def _apply(self, draft: Draft, action: str) -> None:
        given = self.request.POST
        story = given.get("story", "")
        match action, given.get("field"):
            case "write", "title" | "introduction" as field:
                editing.write(draft, field, given.get("text", ""), seen=given.get("seen", ""))
            case "before" | "after", _:
                editing.move(draft, story, given.get("neighbour", ""), after=action == "after")
            case Aside.HELD | Aside.DROPPED, _:
                editing.set_aside(draft, story, Aside(action))
            case "include", _:
                editing.set_aside(draft, story, None)
            case "since", _:
                editing.reach_back(draft, forms.DateField().clean(given.get("since")))
            case "issue", _:
                seen = set(given.get("stories", "").split())
                editing.issue(draft, self.request.user.get_username(), seen=seen)
            case _:
                raise ValidationError("There is no such action.")

    def _items(self, draft: Draft) -> dict[str, Any]:
        articles = reverse("admin:processing_article_changelist")
        in_topic = {"topic": self.topic.name} if self.topic else {}
        to_check = in_topic | {"status": Status.TO_CHECK, "verdict": Verdict.RELEVANT}
        return {
            "draft": draft,
            "document": draft.document(),
            "aside": [
                ("Held for next time", draft.items_set(Aside.HELD)),
                ("Dropped", draft.items_set(Aside.DROPPED)),
            ],
            "query": self.query,
            "articles_url": articles,
            "queue_url": f"{articles}?{urlencode(in_topic | {'status': Status.AWAITING})}",
            "to_check_url": f"{articles}?{urlencode(to_check)}",
            "way_back": urlencode({"back": self.request.path + self.query}),
            "may_change": self.may_change,
        }


def _texts(briefing: Briefing) -> dict[str, str]:
    return {"title": briefing.title, "introduction": briefing.introduction}


def _page_of(issue: Briefing) -> str:
    return reverse("admin:processing_briefing_change", args=[issue.pk])
