"""The visual change image (VCI): how much each pixel changed over the last few looks."""

from collections import deque

import cv2
import numpy as np

from detector.blocks import HEIGHT_PX, WIDTH_PX, Image

VCI_SIZE = WIDTH_PX // 2, HEIGHT_PX // 2
DIFFERENCES = 10
CUT_LEVELS = 20
FULL_SCALE = 48
"""The mean change, in grey levels a look, that a rendered VCI shows at full brightness."""


def small_grey(picture: Image) -> Image:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, VCI_SIZE, interpolation=cv2.INTER_AREA)


def less_median(difference: Image) -> Image:
    """Takes out what a change of exposure adds to the whole picture."""
    sample = difference[::6, ::6].ravel()
    middle: float = np.partition(sample, sample.size // 2)[sample.size // 2]
    return difference - middle


class ChangeHistory:
    """The recent past of a picture. Images are (VCI height, VCI width), in grey levels."""

    def __init__(self, grey: Image) -> None:
        self.grey = grey
        self.differences: deque[Image] = deque(maxlen=DIFFERENCES)
        self.changes: deque[Image] = deque(maxlen=DIFFERENCES)

    def add(self, grey: Image) -> None:
        difference = less_median(cv2.subtract(grey, self.grey, dtype=cv2.CV_32F))
        self.grey = grey
        self.differences.append(difference)
        self.changes.append(np.abs(difference))

    def vci(self) -> Image:
        """The mean absolute difference, unscaled: scaling would turn sensor noise into contrast."""
        return mean_of(self.changes)


def mean_of(images: deque[Image]) -> Image:
    total = np.zeros_like(images[0])
    for image in images:
        total += image
    return total / len(images)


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
