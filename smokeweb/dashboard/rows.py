"""Loads rows with all that their fragments show, in a fixed number of queries."""

import time

from django.db.models import Count, Exists, F, OuterRef, Prefetch, QuerySet

from smokeweb.alerts.models import Alert, Rule
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event, Label, Run
from smokeweb.learning.models import SiteModel
from smokeweb.uploads.models import Upload

THUMBNAILS_IN_A_ROW = 3
TILE_COLUMNS = (
    *("name", "kind", "interval_s", "paused", "reported_at", "last_frame_at"),
    *("is_analysing", "is_alarming", "reported_fault", "reported_cause"),
)


def stamp() -> int:
    """Taken before rows are read, so that a page can tell an older rendering from a newer one."""
    return time.time_ns() // 1000


def upload_rows() -> QuerySet[Upload]:
    first_events = Event.objects.order_by("number")[:THUMBNAILS_IN_A_ROW]
    runs = Run.objects.annotate(event_count=Count("events")).prefetch_related(
        Prefetch("events", first_events, to_attr="first_events")
    )
    return Upload.objects.select_related("site", "recording").prefetch_related(
        Prefetch("recording__runs", runs)
    )


def event_rows() -> QuerySet[Event]:
    labels = Prefetch("labels", Label.objects.select_related("created_by"))
    related = "site", "camera", "run__recording__upload", "acknowledged_by"
    return Event.objects.select_related(*related).prefetch_related(labels)


def model_rows() -> QuerySet[SiteModel]:
    return SiteModel.objects.select_related("site", "created_by")


def rule_rows() -> QuerySet[Rule]:
    return Rule.objects.select_related("site").prefetch_related("cameras")


def alert_rows() -> QuerySet[Alert]:
    return Alert.objects.select_related("site", "rule", "camera")


def camera_rows() -> QuerySet[Camera]:
    return tile_rows().defer(None).select_related("site")


def tile_rows() -> QuerySet[Camera]:
    waiting = Event.objects.filter(camera=OuterRef("pk"), acknowledged_at=None)
    cameras = Camera.objects.present().with_areas().only(*TILE_COLUMNS)
    return cameras.annotate(is_unacknowledged=Exists(waiting), site_name=F("site__name"))
