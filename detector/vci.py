"""The visual change image (VCI): how much each pixel changed over the last few looks."""

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from detector.blocks import HEIGHT_PX, WIDTH_PX, Grid, Image, block_means

VCI_SIZE = WIDTH_PX // 2, HEIGHT_PX // 2
DIFFERENCES = 10
CUT_LEVELS = 20
FULL_SCALE = 48
"""The mean change, in grey levels a look, that a rendered VCI shows at full brightness."""


def difference_of(before: Image, after: Image) -> Image:
    """As int16, less its median: what a change of exposure adds to the whole picture."""
    difference = cv2.subtract(after, before, dtype=cv2.CV_16S)
    sample = difference[::6, ::6].ravel()
    difference -= np.partition(sample, sample.size // 2)[sample.size // 2]
    return difference


class Step(NamedTuple):
    """From one look to the next."""

    difference: Image
    change: Image
    """The difference's size."""
    block_difference: Grid
    block_change: Grid


class ChangeHistory:
    """The recent past of a picture. Images are (VCI height, VCI width), in grey levels."""

    def __init__(self, grey: Image) -> None:
        self.grey = grey
        self.steps: deque[Step] = deque()
        self._changes, self.drift = np.zeros((2, *grey.shape), np.int16)
        """The differences' sum: the change that does not cancel out over time."""

    def add(self, grey: Image) -> None:
        difference, self.grey = difference_of(self.grey, grey), grey
        change = np.abs(difference)
        self.steps.append(Step(difference, change, block_means(difference), block_means(change)))
        self.drift += difference
        self._changes += change
        if len(self.steps) > DIFFERENCES:
            oldest = self.steps.popleft()
            self.drift -= oldest.difference
            self._changes -= oldest.change

    def vci(self) -> Image:
        """The mean absolute difference, unscaled: scaling would turn sensor noise into contrast."""
        return self._changes / np.float32(len(self.steps))


def render_vci(vci: Image, size: tuple[int, int]) -> Image:
    """The VCI in false colour, on one fixed scale so that any two can be compared.

    A uint8 image has been scaled already.
    """
    is_scaled = vci.dtype == np.uint8
    levels = vci if is_scaled else cv2.convertScaleAbs(np.sqrt(vci / FULL_SCALE), alpha=255)
    coloured = cv2.applyColorMap(cv2.resize(levels, size), cv2.COLORMAP_INFERNO)
    return cv2.cvtColor(coloured, cv2.COLOR_BGR2RGB)


def is_cut(before: Image, after: Image) -> bool:
    """Whether most of the picture changed at once: a lamp, the infrared switch, an edit."""
    return int(np.count_nonzero(cv2.absdiff(before, after) > CUT_LEVELS)) > before.size / 2
