"""The API's operations on stored articles."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from ninja.errors import AuthorizationError

from processing.api import schemas
from processing.api.auth import user_of
from processing.api.paging import page_of
from processing.delivery.records import Record, analysis_record, records
from processing.models import Article
from processing.query.filters import MEANINGS, ArticleFilter
from processing.query.paging import BEST, CHANGED, Order
from processing.review import decisions
from processing.review.findings import Findings
from processing.text.cleaning import one_line

router = Router(tags=["Articles"])


@router.get(
    "/articles", response=schemas.ArticleList, summary="List or search articles", exclude_unset=True
)
def list_articles(request: HttpRequest, query: Query[schemas.ArticleQuery]) -> Record:
    """The text is left out. Follow `next` until it is null."""
    if unknown := request.GET.keys() - schemas.ArticleQuery.model_fields.keys():
        # A mistyped filter must not pass for a list of matches.
        raise ValidationError(f"There is no parameter named “{one_line(min(unknown))}”.")
    wanted = ArticleFilter(**query.model_dump(include=set(MEANINGS)))
    order = query.order or (BEST if wanted.words else Order.NEWEST)
    page = page_of(wanted, order, query.cursor, query.limit)
    onward = _address_with(request, page.end)
    return {
        "results": list(records(page.ids, scope=wanted.scope, text_limit=0)),
        "next": onward if page.has_more else None,
        **({"poll": onward} if order == CHANGED else {}),
    }


@router.get(
    "/articles/{id}",
    response={200: schemas.Article, 404: schemas.Problem},
    summary="Read an article",
)
def read_article(request: HttpRequest, id: UUID) -> Record:
    if not (record := next(records([id]), None)):
        raise Http404
    return record


@router.post(
    "/articles/{id}/analysis",
    response={201: schemas.Analysis, 404: schemas.Problem, 409: schemas.Conflict},
    summary="Save an article's analysis",
)
def save_analysis(request: HttpRequest, id: UUID, body: schemas.NewAnalysis) -> Status[Any]:
    """It covers all copies of the story. To replace a person's analysis, name it in `replaces`."""
    user, article = user_of(request), get_object_or_404(Article.objects.defer("content"), pk=id)
    if not decisions.may_decide(user, article):
        raise AuthorizationError(message="This token's user may not write this analysis.")
    findings = Findings(**body.model_dump(exclude={"replaces"}))
    try:
        analysis = decisions.decide(article, user, findings, seen=body.replaces)
    except Article.DoesNotExist:
        raise Http404 from None
    except decisions.Conflict as conflict:
        current = conflict.current and analysis_record(conflict.current)
        return Status(409, {"detail": str(conflict), "current": current})
    return Status(201, analysis_record(analysis))


def _address_with(request: HttpRequest, cursor: str) -> str:
    parameters = request.GET.copy()
    parameters["cursor"] = cursor
    return request.build_absolute_uri(f"?{parameters.urlencode()}")
