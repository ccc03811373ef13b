"""The live pages: all of a user's sites, one site, one camera, and one of its events."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from smokeweb.analysis.playback import SEGMENT_S
from smokeweb.dashboard import rows
from smokeweb.events.models import Event
from smokeweb.events.newest import narrowed_to_newest
from smokeweb.sites.access import row_for, site_for, sites_of, user_of
from smokeweb.sites.models import Role, Site
from smokeweb.sites.pages import render_site_page

FEED_LENGTH = 20
MOST_UNACKNOWLEDGED = 30


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    context = _wall(request, sites := sites_of(user))
    operated = sites_of(user, Role.OPERATOR).values_list("pk", flat=True)
    viewed = {site.pk for site in sites} - set(operated)
    return render(request, "dashboard/overview.html", context | {"sites": sites, "viewed": viewed})


@require_safe
def dashboard(request: HttpRequest, site_id: int) -> HttpResponse:
    site = site_for(request, site_id)
    return render_site_page(
        request, site, "dashboard/site.html", _wall(request, Site.objects.filter(pk=site.pk))
    )


@require_safe
def camera_page(request: HttpRequest, camera_id: int) -> HttpResponse:
    stamp, camera = rows.stamp(), row_for(request, rows.camera_rows(), camera_id)
    context = {
        "camera": camera,
        "stamp": stamp,
        "feed": _feed(lambda events, _: events.filter(camera=camera)),
    }
    return render_site_page(request, camera.site, "dashboard/camera.html", context)


@require_safe
def event_page(request: HttpRequest, event_id: UUID) -> HttpResponse:
    stamp, event = rows.stamp(), row_for(request, rows.event_rows(), event_id)
    if upload_id := event.run.recording.upload_id:
        return redirect(f"{reverse('upload', args=[upload_id])}#event-{event.pk}")
    context = {"event": event, "stamp": stamp, "segment_s": SEGMENT_S}
    return render_site_page(request, event.site, "dashboard/event.html", context)


def _wall(request: HttpRequest, sites: QuerySet[Site]) -> dict[str, Any]:
    request.session.modified = True  # Each catch-up renews the login, so a wall screen keeps it.
    stamp, cameras = rows.stamp(), rows.tile_rows().filter(site__in=sites)
    feed = _feed(lambda events, count: narrowed_to_newest(events, sites, count))
    return {"stamp": stamp, "cameras": cameras, "feed": feed, "feed_length": FEED_LENGTH}


def _feed(narrow: Callable[[QuerySet[Event], int], QuerySet[Event]]) -> QuerySet[Event]:
    """The latest events, and older ones that nobody has acknowledged."""
    events = Event.objects.filter(camera__isnull=False)
    kinds = (events, FEED_LENGTH), (events.filter(acknowledged_at=None), MOST_UNACKNOWLEDGED)
    keys = (narrow(own, count).values_list("pk", flat=True)[:count] for own, count in kinds)
    return rows.event_rows().filter(pk__in=[key for own in keys for key in own])
