"""Who may see and do what. To an outsider, a site and all that it holds do not exist."""

from typing import TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from smokeweb.sites.models import Membership, Role, Site

M = TypeVar("M", bound=Model)


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Log in first.")
    return request.user


def sites_of(user: User, needed: Role = Role.VIEWER) -> QuerySet[Site]:
    if user.is_superuser:
        return Site.objects.all()
    return Site.objects.filter(memberships__user=user, memberships__role__gte=needed)


def role_at(user: User | AnonymousUser, site_id: int) -> Role | None:
    if not isinstance(user, User) or not user.is_active:
        return None
    if user.is_superuser:
        return Role.ADMIN
    membership = Membership.objects.filter(user=user, site_id=site_id).first()
    return Role(membership.role) if membership else None


def require(request: HttpRequest, site_id: int, needed: Role) -> Role:
    if (role := role_at(request.user, site_id)) is None:
        raise Http404
    if role < needed:
        raise PermissionDenied(f"This needs the {needed.label.lower()} role at the site.")
    return role


def site_for(request: HttpRequest, site_id: int, needed: Role = Role.VIEWER) -> Site:
    site = get_object_or_404(Site, pk=site_id)
    require(request, site.pk, needed)
    return site


def row_for(
    request: HttpRequest, rows: type[M] | QuerySet[M], pk: object, needed: Role = Role.VIEWER
) -> M:
    """A row of any model that has a `site`."""
    row = get_object_or_404(rows, pk=pk)
    require(request, row.serializable_value("site"), needed)
    return row
