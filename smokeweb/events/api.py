from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import LimitOffsetPagination, paginate

from detector.results import Result
from smokeweb.cameras.actions import ignore_for_a_while
from smokeweb.cameras.models import Camera, IgnoredArea
from smokeweb.cameras.schemas import Area
from smokeweb.events import actions
from smokeweb.events.export import result_of
from smokeweb.events.models import Event
from smokeweb.events.newest import narrowed_to_newest
from smokeweb.sites.access import row_for, site_for, sites_of, user_of
from smokeweb.sites.models import Role
from smokeweb.sites.schemas import Filter, absolute_url
from smokeweb.uploads.models import Upload
from smokeweb.uploads.transfer import Conflict

router = Router(tags=["events"])


class EventOut(Schema):
    id: UUID
    site: int = Field(validation_alias="site_id")
    upload: int | None = Field(validation_alias="run.recording.upload_id")
    camera: int | None = Field(validation_alias="camera_id")
    recording: UUID = Field(validation_alias="run.recording_id")
    started_at: datetime
    alarm_at: datetime
    ended_at: datetime
    start_s: float = Field(description="Seconds into the recording, as are the next two.")
    alarm_s: float
    end_s: float
    score: float
    box: tuple[float, float, float, float]
    bearing: float | None
    acknowledged_at: datetime | None
    verdict: str | None
    model: str = Field(validation_alias="run.model")
    vci_url: str | None
    frame_url: str | None
    clip_url: str | None

    @staticmethod
    def resolve_verdict(event: Event) -> str | None:
        return event.verdict or None

    @staticmethod
    def resolve_vci_url(event: Event, context: Any) -> str | None:
        return _absolute(event.vci_url, context)

    @staticmethod
    def resolve_frame_url(event: Event, context: Any) -> str | None:
        return _absolute(event.frame_url, context)

    @staticmethod
    def resolve_clip_url(event: Event, context: Any) -> str | None:
        return _absolute(event.clip_url, context)


def _absolute(path: str | None, context: Any) -> str | None:
    return path and absolute_url(context["request"], path)


class EventPages(LimitOffsetPagination):
    def paginate_queryset(
        self, queryset: QuerySet[Event], pagination: Any, request: HttpRequest, **filters: Any
    ) -> dict[str, Any]:
        start, end, newest = pagination.offset, pagination.offset + pagination.limit, queryset
        if (count := queryset.count()) > end and not any(filters.values()):
            sites = sites_of(user_of(request))
            newest = narrowed_to_newest(Event.objects.select_related("run__recording"), sites, end)
        return {"items": newest[start:end] if start < count else [], "count": count}


@router.get("/events", response=list[EventOut])
@paginate(EventPages)
def list_events(
    request: HttpRequest, site: Filter = None, camera: Filter = None, upload: Filter = None
) -> QuerySet[Event]:
    """Newest first."""
    events = Event.objects.select_related("run__recording")
    if site is not None:
        events = events.filter(site=site_for(request, site))
    if camera is not None:
        events = events.filter(camera=row_for(request, Camera, camera))
    if upload is not None:
        events = events.filter(run__recording__upload=row_for(request, Upload, upload))
    if site or camera or upload:  # Each has been checked.
        return events
    return events.filter(site__in=sites_of(user_of(request)))


@router.get("/events/{uuid:event_id}", response=EventOut)
def get_event(request: HttpRequest, event_id: UUID) -> Event:
    return row_for(request, Event, event_id)


@router.post("/events/{uuid:event_id}/acknowledge", response=EventOut)
def acknowledge_event(request: HttpRequest, event_id: UUID) -> Event:
    actions.acknowledge(event := row_for(request, Event, event_id, Role.OPERATOR), user_of(request))
    return event


@router.post("/events/{uuid:event_id}/ignore", response=Area)
def ignore_event_area(request: HttpRequest, event_id: UUID) -> IgnoredArea:
    """Ignores the event's box on its camera for a day."""
    event = row_for(request, Event, event_id, Role.OPERATOR)
    if not event.camera or event.camera.deleted_at:
        raise Conflict("The event has no camera.")
    return ignore_for_a_while(event.camera, user_of(request), actions.blocks_of(event))


@router.get("/uploads/{int:upload_id}/result", response=Result, tags=["uploads"])
def get_result(request: HttpRequest, upload_id: int) -> Result:
    """What `smokeweb detect --json` prints for the same file. 409 until the upload is done."""
    return result_of(row_for(request, Upload, upload_id))
