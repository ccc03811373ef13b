"""One viewer's share of the camera previews."""

import time
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.utils import timezone

from smokeweb.cameras.models import Camera

WATCHING_LASTS = timedelta(seconds=8)


def note_watching(site_ids: Collection[int], camera_id: int | None) -> None:
    """Asks the workers for previews of the sites' cameras, or for close-ups of one."""
    cameras, until = (
        Camera.objects.active().filter(site__in=site_ids),
        timezone.now() + WATCHING_LASTS,
    )
    if camera_id is None:
        cameras.update(previews_until=until)
    else:
        cameras.filter(pk=camera_id).update(previews_until=until, close_ups_until=until)


class PreviewQueue:
    """Holds only the newest preview of each camera, until the viewer has shown the last ones.

    Daphne would otherwise buffer without limit for a browser that has stalled.
    """

    def __init__(self, camera_id: int | None) -> None:
        self.camera_id = camera_id
        self.viewer_is_ready = True
        self._waiting: dict[int, dict[str, Any]] = {}
        self._newest: dict[int, tuple[float, bool]] = {}

    def offer(self, preview: dict[str, Any]) -> None:
        camera, version = preview["camera"], (preview["frame_at"], bool(preview["vci"]))
        if self.camera_id in (None, camera) and self._newest.get(camera) != version:
            self._newest[camera], self._waiting[camera] = version, preview

    def take(self) -> list[dict[str, Any]]:
        if not (self.viewer_is_ready and self._waiting):
            return []
        previews, self._waiting, self.viewer_is_ready = self._waiting.values(), {}, False
        return [preview | {"age_s": time.time() - preview["frame_at"]} for preview in previews]
