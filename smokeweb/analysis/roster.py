"""The rows of this process's cameras. One reading serves all their supervisors."""

import math
import threading
import time
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery

from smokeweb import runtime
from smokeweb.cameras.models import Camera
from smokeweb.learning.models import ModelState, SiteModel

FRESH_S = 0.5


class Entry(NamedTuple):
    camera: Camera
    site_model_id: int | None


class Roster:
    def __init__(self) -> None:
        self._entries: dict[UUID | None, Entry] = {}
        self._reading, self._read_s = threading.Lock(), -math.inf

    def entry(self, lease: UUID | None) -> Entry | None:
        """None if the lease is newer than the last reading. Nobody waits for another's reading."""
        if time.monotonic() - self._read_s > FRESH_S and self._reading.acquire(blocking=False):
            try:
                self._entries, self._read_s = _read(), time.monotonic()
            finally:
                self._reading.release()
        return self._entries.get(lease)


def _read() -> dict[UUID | None, Entry]:
    active = SiteModel.objects.filter(
        site=OuterRef("site"), detector=OuterRef("detector"), state=ModelState.ACTIVE
    )
    own = Camera.objects.filter(worker=runtime.this_worker.name).exclude(lease=None).with_areas()
    cameras = own.annotate(site_model_id=Subquery(active.values("pk")[:1]))
    return {camera.lease: Entry(camera, camera.site_model_id) for camera in cameras}


roster = Roster()
