"""Events by day and camera, and uptime by camera."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from django.db.models import Count, FloatField, Func, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Coalesce, Greatest, Least

from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera
from smokeweb.dashboard.history.selection import Selection
from smokeweb.events.models import Event

MOST_DAYS, MOST_ROWS = 31, 12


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


class Seconds(Func):
    """A moment as a number, in the database's own arithmetic."""

    template, output_field = "EXTRACT(EPOCH FROM %(expressions)s)", FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, template="(julianday(%(expressions)s) * 86400)")


def days_of(selection: Selection) -> list[date]:
    """The last MOST_DAYS of the period."""
    first, after = (
        t.astimezone(selection.site.zone).date() for t in (selection.start, selection.end)
    )
    return [after - timedelta(back) for back in range(min((after - first).days, MOST_DAYS), 0, -1)]


def events_by_day(selection: Selection) -> list[tuple[Camera | None, list[Bar]]]:
    """A row for each of the cameras with the most. None stands for the uploads."""
    days = days_of(selection)
    edges = [datetime.combine(day, time.min, selection.site.zone) for day in days] + [selection.end]
    # By camera and not by site, so that the index gives the counts without any sorting.
    events = selection.alike.filter(started_at__gte=edges[0], started_at__lt=edges[-1]).order_by()
    shown = Q(camera__in=_busiest(selection, events))
    if selection.has_uploads:
        shown |= Q(camera=None, site=selection.site)
    ends = {f"by_{n}": Count("verdict", filter=Q(started_at__lt=t)) for n, t in enumerate(edges)}
    so_far = events.filter(shown).values_list("camera").annotate(**ends)
    counts = {key: [b - a for a, b in pairwise(own)] for key, *own in so_far}
    highest = max(map(max, counts.values()), default=1)

    def bars(key: int | None) -> list[Bar]:
        return [Bar(day, n, n / highest) for day, n in zip(days, counts[key], strict=True)]

    keys = ((camera, camera.pk if camera else None) for camera in (*selection.cameras, None))
    return [(camera, bars(key)) for camera, key in keys if key in counts]


def _busiest(selection: Selection, events: QuerySet[Event]) -> list[int]:
    if len(selection.cameras) <= 1:
        return [camera.pk for camera in selection.cameras]
    count = events.filter(camera=OuterRef("pk")).values(count=Func("camera", function="COUNT"))
    ranked = selection.site.cameras.alias(count=Subquery(count)).order_by("-count", "pk")
    return list(ranked.values_list("pk", flat=True)[:MOST_ROWS])


def uptimes(selection: Selection, now: datetime) -> list[Uptime]:
    """The share of each camera's time in the period with no fault, gap or pause. Worst first."""
    start, end = selection.start, min(selection.end, now)
    faults = selection.site.faults.filter(Q(ended_at__gt=start) | Q(ended_at=None))
    until, since = (
        Least(Coalesce("ended_at", Value(end)), Value(end)),
        Greatest("started_at", Value(start)),
    )
    kinds = faults.order_by().values_list("camera", "kind")
    lost: dict[int, Counter[str]] = defaultdict(Counter)
    for camera_id, kind, lost_s in kinds.annotate(
        lost_s=Sum(Greatest(Seconds(until) - Seconds(since), 0.0))
    ):
        lost[camera_id][kind] = round(lost_s)
    shares = []
    for camera in selection.cameras:
        span = min(camera.deleted_at or end, end) - max(camera.created_at, start)
        if (seconds := span.total_seconds()) > 0:
            shares.append((max(0, 1 - lost[camera.pk].total() / seconds), camera))
    worst = sorted(shares, key=lambda pair: pair[0])[:MOST_ROWS]
    return [Uptime(camera, share, _named(lost[camera.pk])) for share, camera in worst]


def _named(lost_s: Counter[str]) -> list[tuple[str, timedelta]]:
    return [(FaultKind(kind).label, timedelta(seconds=s)) for kind, s in (+lost_s).most_common()]
