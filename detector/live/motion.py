"""Notices a pan or a zoom, during which change in the picture says nothing about smoke."""

import math

import cv2
import numpy as np

from detector.blocks import Image

QUARTER = 48, 40
SHIFT_PX = 0.3
"""In a quarter of the picture: about 0.3% of its width between two looks."""
CONFIDENCE = 0.35
SETTLE_S = 0.5
LONGEST_WAIT_S, REST_S = 20, 5
"""A camera that never rests long enough to be judged, as in a gale, is analysed as it is."""

_WINDOW = cv2.createHanningWindow(QUARTER, cv2.CV_32F)


class CameraMotion:
    def __init__(self) -> None:
        self._quarters: list[Image] = []
        self._first_moved_s = self._last_moved_s = -math.inf

    def is_settling(self, grey: Image, time_s: float) -> bool:
        """Smoke moves in a part of the picture. The camera moves three quarters of it or more."""
        width, height = QUARTER
        small = cv2.resize(grey, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
        small = small.astype(np.float32)
        quarters = [small[y : y + height, x : x + width] for y in (0, height) for x in (0, width)]
        before, self._quarters = self._quarters, quarters
        if before and _mostly_shifted(before, quarters):
            if time_s - self._last_moved_s > REST_S:
                self._first_moved_s = time_s
            self._last_moved_s = time_s
        waited_s = time_s - self._first_moved_s
        return time_s - self._last_moved_s <= SETTLE_S and waited_s < LONGEST_WAIT_S


def _mostly_shifted(before: list[Image], after: list[Image]) -> bool:
    still = 0
    for old, new in zip(before[::-1], after[::-1], strict=True):
        shift, confidence = cv2.phaseCorrelate(
            (old - old.mean()) * _WINDOW, (new - new.mean()) * _WINDOW
        )
        still += not (confidence > CONFIDENCE and math.hypot(*shift) > SHIFT_PX)
        if still > 1:
            return False
    return True
