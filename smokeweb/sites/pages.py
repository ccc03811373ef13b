"""What every page of a site has in common."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from smokeweb.sites.access import require
from smokeweb.sites.models import Role, Site


def render_site_page(
    request: HttpRequest, site: Site, template: str, context: dict[str, Any]
) -> HttpResponse:
    """Times on the page are in the site's zone."""
    role = require(request, site.pk, Role.VIEWER)
    with timezone.override(site.zone):
        return render(request, template, {"site": site, "role": role.name.lower(), **context})
