"""Formulas 1 to 5: the grey mask, the variation image and the visual change image."""

from collections import deque

import cv2
import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, Image
from detector.methods.paper import PATCH_PX

T1, T2 = 10, 0.1
DIFFERENCES = 25

_LEVELS = np.arange(256)
_SPREAD_BOUNDS = np.minimum(T1, np.ceil(T2 * (_LEVELS + 0.001))).astype(np.uint8)
"""By a pixel's highest channel: the least spread of its channels that fails formula 1."""


def as_blocks(image: Image) -> Image:
    """A copy as (blocks, PATCH_PX, PATCH_PX, ...), in reading order."""
    rows = image.reshape(ROWS, PATCH_PX, COLUMNS, -1).swapaxes(1, 2)
    return rows.reshape(ROWS * COLUMNS, PATCH_PX, PATCH_PX, *image.shape[2:])


def grey_mask(picture: Image) -> Image:
    """Formula 1: 255 where an RGB pixel could be smoke."""
    red, green, blue = cv2.split(picture)
    highest, lowest = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    return cv2.compare(highest - lowest, cv2.LUT(highest, _SPREAD_BOUNDS), cv2.CMP_LT)


def variation(picture: Image, grey: Image, earlier_grey: Image) -> Image:
    """Formula 3, as if every block were suspect."""
    return cv2.bitwise_and(cv2.absdiff(grey, earlier_grey), grey_mask(picture))


def only_in(blocks: Grid, image: Image) -> Image:
    """Formula 2's other condition: zero outside the suspect blocks."""
    keep = np.repeat(blocks, PATCH_PX, axis=1)[:, None]
    return np.reshape(image.reshape(ROWS, PATCH_PX, -1) * keep, image.shape)


class VisualChange:
    """Formula 4 as a running sum, which is exact in whole numbers."""

    def __init__(self, shape: tuple[int, ...], differences: int = DIFFERENCES) -> None:
        self.total: Image = np.zeros(shape, np.uint16)
        self._variations: deque[Image] = deque(maxlen=differences)

    @property
    def is_full(self) -> bool:
        return len(self._variations) == self._variations.maxlen

    def add(self, variation: Image) -> None:
        if self.is_full:
            self.total -= self._variations[0]
        self._variations.append(variation)
        self.total += variation

    def image(self) -> Image:
        """Formula 5, rounded to grey levels. It stays zero where nothing changed at all."""
        highest = max(1, int(self.total.max()))
        # The nudge rounds exact halves up. It is too small to move any other value.
        return cv2.convertScaleAbs(self.total, alpha=255 / highest, beta=5e-5)
