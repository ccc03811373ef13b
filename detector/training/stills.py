"""Labelled stills, held in memory as pictures and masks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import Image
from detector.errors import InputError
from detector.evaluation.manifests import Row
from detector.results import Box

LONGEST_SIDE_PX = 640


@dataclass(frozen=True)
class Still:
    picture: Image
    mask: Image
    """255 where smoke is, at the picture's size."""
    rest_is_clear: bool
    has_smoke: bool
    scene: str


class Lottery:
    """Draws stills so that a scene of many pictures does not drown one of few."""

    def __init__(self, stills: Sequence[Still]) -> None:
        sizes = Counter(still.scene for still in stills)
        self._odds = np.cumsum([sizes[still.scene] ** -0.5 for still in stills])

    def draw(self, rng: Generator) -> int:
        return int(np.searchsorted(self._odds, rng.uniform(0, self._odds[-1])))


def load_still(row: Row) -> Still:
    picture = read_image(row.file)
    shrink = min(1, LONGEST_SIDE_PX / max(picture.shape))
    picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    mask: Image = np.zeros(picture.shape[:2], np.uint8)
    if row.label == "none":
        return Still(picture, mask, rest_is_clear=True, has_smoke=False, scene=row.group)
    if row.mask:
        mask = cv2.resize(read_image(row.mask, cv2.IMREAD_GRAYSCALE), mask.shape[::-1])
    else:
        for box in row.boxes or [row.smoke_region]:
            _draw_ellipse_inside(box, mask)
    return Still(picture, mask, row.rest_is_clear and row.mask is not None, True, row.group)


def read_image(path: Path, mode: int = cv2.IMREAD_COLOR_RGB) -> Image:
    if (image := cv2.imread(str(path), mode)) is None:
        raise InputError(f"{path} is missing, or is not a picture.")
    return image


def _draw_ellipse_inside(box: Box, mask: Image) -> None:
    """A box's corners are seldom smoke, so only its middle counts."""
    height, width = mask.shape
    centre = (box.x0 + box.x1) / 2 * width, (box.y0 + box.y1) / 2 * height
    axes = (box.x1 - box.x0) * width * 0.8, (box.y1 - box.y0) * height * 0.8
    cv2.ellipse(mask, (centre, axes, 0), (255,), thickness=-1)
