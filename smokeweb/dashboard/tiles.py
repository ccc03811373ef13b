"""A camera's tile. A wall has hundreds, and each seldom changes, so they are rendered once."""

from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import BLOCKS, Camera

KEPT_TILES = 5000
STAMP, AGE = SafeString("<stamp>"), SafeString("<age>")
"""They change with every rendering. No escaped text can look like them."""


class Tile(NamedTuple):
    """All that the template can see."""

    pk: int
    name: str
    site_name: str
    kind: str
    state: str
    fault: FaultKind | None
    cause: str
    is_unacknowledged: bool
    stale_s: float
    ignored: tuple[int, ...]

    @property
    def ignored_blocks(self) -> list[int]:
        return list(self.ignored)

    @property
    def ignored_share(self) -> float:
        return len(self.ignored) / BLOCKS


def tile_of(camera: Camera, stamp: int) -> SafeString:
    """Takes one of `rows.camera_rows`."""
    own = {name: getattr(camera, name) for name in Tile._fields[:-1]}
    html = _rendered(Tile(**own, ignored=tuple(camera.ignored_blocks)))
    return SafeString(html.replace(STAMP, str(stamp)).replace(AGE, age_s_of(camera)))


def age_s_of(camera: Camera) -> str:
    """Of its latest frame."""
    moment = camera.last_frame_at
    return f"{(timezone.now() - moment).total_seconds():.1f}" if moment else ""


@lru_cache(KEPT_TILES)
def _rendered(tile: Tile) -> str:
    return render_to_string("parts/tile.html", {"camera": tile, "stamp": STAMP, "age_s": AGE})
