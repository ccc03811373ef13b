from collections import deque

import cv2
import numpy as np

from detector.blocks import Image

PICTURES_KEPT = 10
COARSE = 45, 36
ENCODER_PULSE = 2.5
"""Grey levels. Stills encoded by x264 pulse by up to 2.2 on this coarse grid."""


class FreezeCheck:
    """An encoder makes a frozen picture pulse with each keyframe, as much as a quiet live one.

    But the frozen one comes round again exactly, and sensor noise never does.
    """

    def __init__(self) -> None:
        self._recent: deque[Image] = deque(maxlen=PICTURES_KEPT)

    def is_repeat(self, picture: Image) -> bool:
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        repeats = any(cv2.norm(grey, old, cv2.NORM_INF) <= 1 for old in self._recent)
        is_repeat = repeats and _coarse_change(self._recent[-1], grey) <= ENCODER_PULSE
        self._recent.append(grey)
        return is_repeat


def _coarse_change(before: Image, after: Image) -> float:
    difference = cv2.subtract(after, before, dtype=cv2.CV_32F)
    return float(np.abs(cv2.resize(difference, COARSE, interpolation=cv2.INTER_AREA)).max())
