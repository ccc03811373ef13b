"""Sees what has appeared since about a minute ago: early smoke, distant smoke, and haze."""

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from detector.blocks import COLUMNS, HEIGHT_PX, ROWS, WIDTH_PX, Grid, Image
from detector.network import loaded

SIZE = 2 * WIDTH_PX, 2 * HEIGHT_PX
CELL_PX = 16
CHANNELS = 6
GAIN = 2
"""Differences are amplified, since early smoke is a few levels deep and the network is int8."""
AGE_S, AGE_LOOKS = 45, 6
"""The earlier picture is at least this old, in time and in looks, once there is such a one."""
KEPT_AN_AGE = 3


class _Past(NamedTuple):
    time_s: float
    number: int
    picture: Image
    grey: Image


class Onset:
    def __init__(self, model: bytes) -> None:
        self._network = loaded(model)
        self._past: deque[_Past] = deque()
        self._count = 0
        self.logits: Grid = np.zeros((ROWS, COLUMNS), np.float32)
        """For new smoke, as of the last look."""

    @property
    def earlier_grey(self) -> Image:
        """Of the picture that the last look was judged against."""
        return self._past[0].grey

    def start(self, picture: Image, grey: Image, time_s: float) -> None:
        """Forgets the past. `picture` is of SIZE, and `grey` of the VCI's size."""
        self._past = deque([_Past(time_s, self._count, picture, grey)])

    def look(self, picture: Image, grey: Image, time_s: float) -> None:
        self._count += 1
        now = _Past(time_s, self._count, picture, grey)
        while len(self._past) > 1 and _ages_between(self._past[1], now) >= 1:
            self._past.popleft()
        if _ages_between(self._past[-1], now) >= 1 / KEPT_AN_AGE:
            self._past.append(now)
        earlier = self._past[0].picture
        outputs = self._network.run_in_strips(lambda rows: paired(earlier[rows], picture[rows]))
        self.logits = outputs[..., 0]


def paired(before: Image, after: Image) -> Image:
    """The network's input, (height, width, CHANNELS): the picture, and how it has changed."""
    difference = cv2.addWeighted(after, GAIN, before, -GAIN, 128)
    pair = np.empty((*after.shape[:2], CHANNELS), np.uint8)
    cv2.mixChannels([after, difference], [pair], np.repeat(range(CHANNELS), 2).tolist())
    return pair


def _ages_between(then: _Past, now: _Past) -> float:
    return min((now.time_s - then.time_s) / AGE_S, (now.number - then.number) / AGE_LOOKS)
