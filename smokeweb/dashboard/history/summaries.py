"""Events by day and camera, and uptime by camera."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Count, Q

from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera
from smokeweb.dashboard.history.selection import Selection

MOST_DAYS = 31


@dataclass(frozen=True)
class Bar:
    day: date
    count: int
    height: float
    """Against the highest bar, 0..1."""


@dataclass(frozen=True)
class Uptime:
    camera: Camera
    share: float
    lost: list[tuple[str, timedelta]]
    """By kind of fault, the longest first."""


def days_of(selection: Selection) -> list[date]:
    """The last MOST_DAYS of the period."""
    first, after = (
        t.astimezone(selection.site.zone).date() for t in (selection.start, selection.end)
    )
    return [after - timedelta(back) for back in range(min((after - first).days, MOST_DAYS), 0, -1)]


def events_by_day(selection: Selection) -> list[tuple[Camera | None, list[Bar]]]:
    """A row for each camera that has any. None stands for the uploads."""
    days = days_of(selection)
    edges = [datetime.combine(day, time.min, selection.site.zone) for day in days] + [selection.end]
    columns = {
        f"day{i}": Count("pk", filter=Q(started_at__gte=edges[i], started_at__lt=edges[i + 1]))
        for i in range(len(days))
    }
    events = selection.events.filter(started_at__gte=edges[0]).order_by()
    counts = {
        row[0]: row[1:]
        for row in events.values("camera").annotate(**columns).values_list("camera", *columns)
    }
    highest = max(map(max, counts.values()), default=1)
    return [
        (camera, [Bar(day, count, count / highest) for day, count in zip(days, row, strict=True)])
        for camera in (*selection.cameras, None)
        if (row := counts.get(camera and camera.pk))
    ]


def uptimes(selection: Selection, now: datetime) -> list[Uptime]:
    """The share of each camera's time in the period with no fault, gap or pause."""
    start, end = selection.start, min(selection.end, now)
    lost: dict[int, Counter[str]] = defaultdict(Counter)
    faults = selection.site.faults.filter(
        Q(ended_at__gt=start) | Q(ended_at=None), started_at__lt=end
    )
    for camera_id, kind, began, ended in faults.values_list(
        "camera", "kind", "started_at", "ended_at"
    ):
        lost[camera_id][kind] += round((min(ended or end, end) - max(began, start)).total_seconds())
    return [
        Uptime(
            camera,
            max(0, 1 - lost[camera.pk].total() / seconds),
            [
                (FaultKind(kind).label, timedelta(seconds=s))
                for kind, s in lost[camera.pk].most_common()
            ],
        )
        for camera in selection.cameras
        if (
            seconds := (
                min(camera.deleted_at or end, end) - max(camera.created_at, start)
            ).total_seconds()
        )
        > 0
    ]
