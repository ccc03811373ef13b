from datetime import datetime
from typing import Annotated

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate
from ninja.security import HttpBearer
from ninja.utils import check_csrf

from smokeweb.sites.access import site_for, sites_of, user_of
from smokeweb.sites.forms import SiteForm
from smokeweb.sites.middleware import bearer_token
from smokeweb.sites.models import Site, Token
from smokeweb.sites.schemas import Line, validated

router = Router(tags=["sites"])


class TokenOrSession(HttpBearer):
    """The middleware has found the user. A browser's session must also pass the CSRF check."""

    def __call__(self, request: HttpRequest) -> object:
        return self.authenticate(request, bearer_token(request))

    def authenticate(self, request: HttpRequest, token: str | None) -> object:
        if token is None and check_csrf(request):
            raise HttpError(403, "The page is out of date. Reload it and try again.")
        return user_of(request)


class NewSite(Schema):
    name: Line
    timezone: Annotated[Line, Field(examples=["Europe/Madrid"])] = "UTC"


class SiteOut(Schema):
    id: int
    name: str
    timezone: str


@router.post("/sites", response=SiteOut)
def create_site(request: HttpRequest, body: NewSite) -> Site:
    """Needs a superuser, or the permission to add sites."""
    if not request.user.has_perm("sites.add_site"):
        raise PermissionDenied("Only the server's administrators can add a site.")
    return validated(SiteForm(body.dict())).save_for(user_of(request))


@router.get("/sites", response=list[SiteOut])
@paginate
def list_sites(request: HttpRequest) -> QuerySet[Site]:
    return sites_of(user_of(request))


@router.get("/sites/{int:site_id}", response=SiteOut)
def get_site(request: HttpRequest, site_id: int) -> Site:
    return site_for(request, site_id)


class TokenOut(Schema):
    id: int
    name: str
    created_at: datetime
    used_at: datetime | None = Field(description="To within five minutes.")


@router.get("/tokens", response=list[TokenOut], tags=["tokens"])
@paginate
def list_tokens(request: HttpRequest) -> QuerySet[Token]:
    """Your own."""
    return Token.objects.filter(user=user_of(request))


@router.delete("/tokens/{int:number}", response={204: None}, tags=["tokens"])
def revoke_token(request: HttpRequest, number: int) -> HttpResponse:
    get_object_or_404(Token, user=user_of(request), pk=number).delete()
    return HttpResponse(status=204)
