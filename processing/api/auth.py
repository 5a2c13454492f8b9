"""A token or a feed stands for its user, who may do here just what they may do in the admin."""

from typing import cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import AuthorizationError
from ninja.security import HttpBearer

from processing.models import ApiToken
from processing.models.feed import Feed
from processing.models.token import token_digest


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = usable(ApiToken.objects.filter(digest=token_digest(token.strip())))
        if found and not may_view_articles(found.user):
            raise AuthorizationError(message="This token's user may not view articles.")
        return found.user if found else None


def usable[Credential: (ApiToken, Feed)](rows: QuerySet[Credential]) -> Credential | None:
    """The one among them whose user can still log in. It is marked as used."""
    found = rows.filter(user__is_active=True, user__is_staff=True).select_related("user").first()
    if found and found.last_used_on != (today := timezone.localdate()):  # so reading seldom writes
        rows.update(last_used_on=today)
    return found


def may_view_articles(user: User) -> bool:
    return any(user.has_perm(f"processing.{verb}_article") for verb in ("view", "change"))


def user_of(request: HttpRequest) -> User:
    return cast(User, request.auth)  # type: ignore[attr-defined]
