from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.errors import AuthorizationError

from collection.pipeline.single import add_article
from collection.sources.naming import article_address
from collection.web.errors import FetchError
from processing.api import schemas
from processing.api.auth import user_of
from processing.db.names import named
from processing.delivery.records import records
from processing.models import Topic
from processing.text.cleaning import one_line


class NewArticle(Schema):
    model_config = {"extra": "forbid"}

    url: str = Field(description="The address of a page or a PDF, or an arXiv id.")
    topic: str | None = Field(None, description="The name of a topic that exists.")
    title: str = Field("", max_length=1000, description="Goes with `text`.")
    text: str = Field("", description="Stored in place of the page, which is then not requested.")


def add_operations(router: Router) -> None:
    """A path can belong to one router only, and processing's has GET /articles."""
    router.post(
        "/articles",
        response={201: schemas.Article, 200: schemas.Article, 422: schemas.Problem},
        summary="Add an article",
    )(create_article)


def create_article(request: HttpRequest, body: NewArticle) -> Status[Any]:
    """Fetches and stores it, and answers 201. One that is already stored is answered with 200."""
    if not user_of(request).has_perm("processing.add_article"):
        raise AuthorizationError(message="This token's user may not add articles.")
    topic = named(Topic.objects.all(), body.topic).first() if body.topic else None
    if body.topic and not topic:
        raise ValidationError(f"There is no topic named “{one_line(body.topic)}”.")
    try:
        article, is_new = add_article(
            article_address(body.url), topic, title=body.title, text=body.text
        )
    except FetchError as error:
        raise ValidationError(f"{error} To add it anyway, send its `text`.") from None
    return Status(201 if is_new else 200, next(records([article.pk])))
