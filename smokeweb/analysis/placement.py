"""Spreads cameras over the workers. Each works out the same plan, and claims its own part."""

import math
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from detector.batch import usable_cores
from smokeweb import push, runtime, storage
from smokeweb.analysis.models import SILENT, Worker
from smokeweb.cameras.faults import set_fault
from smokeweb.cameras.kinds import NO_ROOM, FaultKind, Kind
from smokeweb.cameras.models import Camera
from smokeweb.leases import lapsed, new_lease
from smokeweb.outages import DATABASE_AWAY

GRACE_S = 3
LOAD_COLUMNS = "kind", "detector", "interval_s"
LIGHTEST = Camera(kind=Kind.SNAPSHOT, interval_s=math.inf)


class Contact:
    """How long this process has been in unbroken touch with the database."""

    def __init__(self) -> None:
        self._since_s = self._last_s = -math.inf

    def made(self) -> float:
        now_s = time.monotonic()
        if now_s - self._last_s > SILENT.total_seconds():
            self._since_s = now_s
        self._last_s = now_s
        return now_s - self._since_s


contact = Contact()


def claim_own() -> list[Camera]:
    _report()
    steady_s = contact.made()
    if not (unclaimed := Camera.objects.active().filter(lapsed())).exists():
        return []
    workers = list(Worker.objects.live())
    held = list(Camera.objects.active().exclude(lapsed()).only("worker", *LOAD_COLUMNS))
    _, roomy = next(plan([LIGHTEST], held, workers))
    if not roomy:  # Those that have been told so need not be read again each second.
        unclaimed = unclaimed.exclude(reported_fault=FaultKind.NO_WORKER)
    columns = "site", "lease", "reported_fault", "reported_at", *LOAD_COLUMNS
    waiting = list(unclaimed.only(*columns).order_by("pk"))
    # After an outage of the database every lease has lapsed, though its holder lives.
    if steady_s < GRACE_S and Worker.objects.count() > 1:
        waiting = [camera for camera in waiting if not camera.lease]
    claimed: list[Camera] = []
    for camera, worker in plan(waiting, held, workers):
        if worker == runtime.this_worker.name:
            claimed += filter(None, [claim(camera.pk)])
        # Just after a start the cameras have not had their chance: their time is a gap instead.
        elif not worker and steady_s > GRACE_S and camera.reported_fault != FaultKind.NO_WORKER:
            mark_unattended(camera)
    return claimed


def plan(
    waiting: Sequence[Camera], held: Sequence[Camera], workers: Sequence[Worker]
) -> Iterator[tuple[Camera, str | None]]:
    """Each goes to the worker that it fills least, or to none if it fits nowhere."""
    loads: dict[str, float] = {worker.name: 0 for worker in workers}
    counts = Counter(camera.worker for camera in held)
    for camera in held:
        loads[camera.worker] = loads.get(camera.worker, 0) + camera.load
    for camera in waiting:
        roomy = (worker for worker in workers if counts[worker.name] < runtime.MOST_CAMERAS)
        shares = [((loads[own.name] + camera.load) / own.capacity, own.name) for own in roomy]
        share, name = min(shares, default=(math.inf, ""))
        if share <= 1:
            loads[name] += camera.load
            counts[name] += 1
        yield camera, name if share <= 1 else None


@transaction.atomic
def claim(camera_id: int) -> Camera | None:
    """Time since an earlier worker's last report enters the history as a gap."""
    free = Camera.objects.active().filter(lapsed(), pk=camera_id)
    # A worker that hangs in a transaction holds the row until the database ends that.
    if not (camera := free.select_for_update(skip_locked=True, no_key=True).first()):
        return None
    fresh = {"reported_at": timezone.now(), "is_analysing": False, "is_alarming": False}
    free.update(worker=runtime.this_worker.name, **new_lease(), **fresh)
    if camera.lease_until and camera.reported_fault != FaultKind.NO_WORKER:
        set_fault(camera, FaultKind.GAP, since=camera.reported_at)
    if camera.lease:  # Its worker may have died between a commit and the news of it.
        transaction.on_commit(push.refresh_pages)
    set_fault(camera, None)
    camera.refresh_from_db()
    return camera


@transaction.atomic
def mark_unattended(camera: Camera) -> None:
    unattended = Camera.objects.active().filter(lapsed(), pk=camera.pk)
    if unattended.update(is_alarming=False):
        set_fault(camera, FaultKind.NO_WORKER, NO_ROOM, since=camera.reported_at)


def resign() -> None:
    """So that no camera is planned for this process while it falls silent."""
    with suppress(*DATABASE_AWAY):
        Worker.objects.filter(name=runtime.this_worker.name).delete()


def _report() -> None:
    me = runtime.this_worker
    news = {
        "capacity": me.capacity,
        "seen_at": timezone.now(),
        "cpu_load": os.getloadavg()[0] / usable_cores(),
        "free_bytes": storage.free_bytes(),
    }
    if not Worker.objects.filter(name=me.name).update(**news):
        Worker.objects.create(name=me.name, **news)
