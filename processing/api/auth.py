"""A token stands for its user, who may do here just what they may do in the admin."""

from typing import cast

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import AuthorizationError
from ninja.security import HttpBearer

from processing.models import ApiToken
from processing.models.token import token_digest


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        usable = ApiToken.objects.filter(user__is_active=True, user__is_staff=True)
        found = usable.select_related("user").filter(digest=token_digest(token.strip())).first()
        if found is None:
            return None
        if found.last_used_on != (today := timezone.localdate()):  # reading seldom needs to write
            ApiToken.objects.filter(pk=found.pk).update(last_used_on=today)
        if not any(found.user.has_perm(f"processing.{v}_article") for v in ("view", "change")):
            raise AuthorizationError(message="This token's user may not view articles.")
        return found.user


def user_of(request: HttpRequest) -> User:
    return cast(User, request.auth)  # type: ignore[attr-defined]
