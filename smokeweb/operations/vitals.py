"""How the installation is doing, for the system page, the metrics and the heartbeat."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from smokeweb import storage
from smokeweb.alerts.models import Alert
from smokeweb.alerts.models import State as AlertState
from smokeweb.analysis import uploads
from smokeweb.analysis.models import Worker
from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera
from smokeweb.learning.models import ModelState, SiteModel
from smokeweb.leases import lapsed
from smokeweb.operations.retention import is_short_of_room
from smokeweb.uploads.models import Upload


class Queue(NamedTuple):
    length: int
    oldest: datetime | None


class Duty(NamedTuple):
    worker: Worker
    cameras: int
    load: float
    worst_lag_s: float


@dataclass(frozen=True)
class Vitals:
    duties: list[Duty]
    queues: dict[str, Queue]
    cameras: list[Camera]
    free_bytes: int | None
    is_short_of_room: bool

    @classmethod
    def now(cls) -> "Vitals":
        cameras = list(Camera.objects.present().select_related("site"))
        queues = {
            "cameras": _queue(Camera.objects.active().filter(lapsed()), "reported_at"),
            "alerts": _queue(Alert.objects.filter(state=AlertState.PENDING)),
            "uploads": _queue(Upload.objects.filter(uploads.waiting())),
            "retrainings": _queue(SiteModel.objects.filter(lapsed(), state=ModelState.TRAINING)),
        }
        duties = [_duty(worker, cameras) for worker in Worker.objects.all()]
        return cls(duties, queues, cameras, storage.free_bytes(), is_short_of_room())

    @property
    def states(self) -> dict[str, int]:
        return dict(Counter(camera.state for camera in self.cameras))

    @property
    def slowest(self) -> list[Camera]:
        watched = (camera for camera in self.cameras if camera.is_analysing)
        return sorted(watched, key=lambda camera: -camera.lag_s)[:10]


def detection_is_alive() -> bool:
    """Every camera has a worker, and some camera is being judged. One that fails alerts itself."""
    cameras = list(Camera.objects.active())
    has_workers = all(camera.fault != FaultKind.NO_WORKER for camera in cameras)
    return has_workers and (not cameras or any(camera.is_analysing for camera in cameras))


def _queue(rows: QuerySet[Any], since: str = "created_at") -> Queue:
    return Queue(**rows.aggregate(length=Count("pk"), oldest=Min(since)))


def _duty(worker: Worker, cameras: list[Camera]) -> Duty:
    now = timezone.now()
    own = [
        c for c in cameras if c.worker == worker.name and c.lease and (c.lease_until or now) > now
    ]
    lag_s = max((camera.lag_s for camera in own), default=0)
    return Duty(worker, len(own), sum(camera.load for camera in own), lag_s)
