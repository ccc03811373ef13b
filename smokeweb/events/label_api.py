from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate
from pydantic import model_validator

from detector.results import Box
from smokeweb.events import labels
from smokeweb.events.api import EventOut
from smokeweb.events.models import Cause, Event, Label, Recording, Verdict
from smokeweb.sites.access import row_for, site_for, user_of
from smokeweb.sites.models import Role
from smokeweb.uploads.transfer import Conflict

router = Router(tags=["labels"])

MOST_AT_ONCE = 200
Fraction = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class NewLabel(Schema):
    verdict: Verdict
    cause: Cause | None = Field(None, description="Of a false alarm.")


class NewLabels(NewLabel):
    events: Annotated[list[UUID], Field(max_length=MOST_AT_ONCE)]


class MissedSmoke(Schema):
    start_s: Seconds
    end_s: Seconds
    box: tuple[Fraction, Fraction, Fraction, Fraction]

    @model_validator(mode="after")
    def _holds_something(self) -> Self:
        if self.end_s <= self.start_s:
            raise ValueError("The span must end after it starts.")
        if not Box(*self.box).area:
            raise ValueError("The box is empty. It is [left, top, right, bottom].")
        return self


class LabelOut(Schema):
    id: int
    recording: UUID = Field(validation_alias="recording_id")
    event: UUID | None = Field(validation_alias="event_id")
    start_s: float
    end_s: float
    box: tuple[float, float, float, float]
    verdict: Verdict
    cause: str
    created_at: datetime
    created_by: str | None = Field(None, validation_alias="created_by.username")


@router.put("/events/{uuid:event_id}/label", response=EventOut)
def label_event(request: HttpRequest, event_id: UUID, body: NewLabel) -> Event:
    """It also acknowledges the event."""
    event = row_for(request, Event, event_id, Role.OPERATOR)
    labels.give(event, user_of(request), body.verdict, body.cause or "")
    return event


@router.delete("/events/{uuid:event_id}/label", response=EventOut)
def undo_label(request: HttpRequest, event_id: UUID) -> Event:
    """Takes back the event's latest label, so that the one before it counts."""
    event = row_for(request, Event, event_id, Role.OPERATOR)
    if not event.label:
        raise Conflict("The event has no label.")
    labels.take_back(event.label)
    event.refresh_from_db()
    return event


@router.get("/sites/{int:site_id}/labels", response=list[LabelOut])
@paginate
def list_labels(request: HttpRequest, site_id: int) -> QuerySet[Label]:
    """Those that count, newest first."""
    return site_for(request, site_id).labels.filter(is_current=True).select_related("created_by")


@router.post("/sites/{int:site_id}/labels", response=list[EventOut])
def label_events(request: HttpRequest, site_id: int, body: NewLabels) -> list[Event]:
    """Labels all of the events, or none."""
    site = site_for(request, site_id, Role.OPERATOR)
    events = list(site.events.filter(pk__in=body.events).select_related("run__recording"))
    if len(events) < len(set(body.events)):
        raise Http404
    with transaction.atomic():
        for event in events:
            labels.give(event, user_of(request), body.verdict, body.cause or "")
    return events


@router.post("/recordings/{uuid:recording_id}/labels", response=LabelOut)
def mark_missed_smoke(request: HttpRequest, recording_id: UUID, body: MissedSmoke) -> Label:
    """Times are seconds into the recording, and the box is in fractions of the picture."""
    recording = row_for(request, Recording, recording_id, Role.OPERATOR)
    seconds = max(run.seconds for run in recording.runs.all())
    if body.start_s >= seconds:
        raise HttpError(422, f"The span starts after the {seconds:g} s that have been analysed.")
    end_s = min(body.end_s, seconds)
    return labels.mark_missed(recording, user_of(request), body.start_s, end_s, Box(*body.box))


@router.delete("/labels/{int:label_id}", response={204: None})
def delete_label(request: HttpRequest, label_id: int) -> HttpResponse:
    labels.take_back(label_for(request, label_id, Role.OPERATOR))
    return HttpResponse(status=204)


def label_for(request: HttpRequest, label_id: int, needed: Role = Role.VIEWER) -> Label:
    return row_for(request, Label, label_id, needed)
