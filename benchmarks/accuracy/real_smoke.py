"""Filmed smoke, lifted off its own background so that it can be laid over another view."""

from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from detector.blocks import Image
from detector.results import Box
from detector.sampling import LOOKS_PER_S, looks_in
from detector.sources.paths import open_path

SOURCES = {
    "basin-bamboo-leaf-smoke.mp4": (20, Box(0.3, 0, 1, 0.9)),
    "palm-garden-white-smoke.mp4": (20, Box(0.2, 0, 1, 1)),
    "field-straw-smoke-a.mp4": (5, Box(0.2, 0, 1, 0.8)),
}
"""White smoke over a darker scene: from which second, and where."""
LOOKS = 40
SIZE = 240, 192
SMOKE_LEVEL = 215
SMALLEST_SHARE = 0.45


@cache
def opacities(clip: Path) -> list[Image]:
    """Each pixel's darkest moments are taken as its background."""
    start_s, region = SOURCES[clip.name]
    x0, y0, x1, y1 = (np.array(region) * (SIZE * 2)).astype(int)
    with open_path(clip) as source:
        pictures = [frame.picture(*SIZE) for frame in islice(looks_in(source.frames()), 300)]
    greys = np.stack([picture.min(axis=2)[y0:y1, x0:x1] for picture in pictures]).astype(np.float32)
    background = np.percentile(greys, 3, axis=0)
    fade = np.outer(*(np.minimum(1, 2.5 * np.hanning(side)) for side in background.shape))
    veils = (greys[start_s * LOOKS_PER_S :][:LOOKS] - background - 6) / np.maximum(
        SMOKE_LEVEL - background, 60
    )
    return [
        cv2.GaussianBlur((veil.clip(0, 1) * fade).astype(np.float32), (0, 0), 1) for veil in veils
    ]


@dataclass(frozen=True)
class Filmed:
    """Plays the opacities in a box, one for each look."""

    opacities: list[Image]
    place: Box
    start_s: float
    level: int

    def draw(self, picture: Image, time_s: float) -> tuple[Image, Image]:
        index = min(round((time_s - self.start_s) * LOOKS_PER_S), len(self.opacities) - 1)
        veil, size = self.opacities[index], np.array(picture.shape[1::-1])
        first, last = np.array(self.place[:2]), np.array(self.place[2:])
        extent = np.maximum(last - first, SMALLEST_SHARE) * size
        corner = (first + last) / 2 * size - extent / 2
        matrix = np.column_stack([np.diag(extent / veil.shape[::-1]), corner])
        opacity = cv2.warpAffine(veil, matrix, picture.shape[1::-1])
        smoke = np.full_like(picture, self.level)
        return cv2.blendLinear(smoke, picture, opacity, 1 - opacity), opacity
