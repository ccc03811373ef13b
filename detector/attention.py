"""How closely the networks must watch. They are most of the cost, and most footage is routine."""

import math
from enum import IntEnum

import cv2
import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, Image

CELLS_A_BLOCK = 3
CHANGED_LEVELS = 4
"""Of a cell's mean, over the VCI's looks. An encoder makes a still picture pulse by up to 2.2."""
HABIT_S = 30
"""Change is routine in a block that changed this lately, as a road or a time stamp does."""
MOST_STILL_BLOCKS = 6
SUSPICIOUS_LOGIT = 0
WARM_UP_S, ALERT_S = 2.5, 1.9
SLOW_GAP_S = 0.9
"""Footage with pictures this far apart costs little, and has none to spare."""


class Level(IntEnum):
    ALERT = 0
    """Something changes where nothing did, or the second look suspects smoke."""
    ROUTINE = 1
    STILL = 2


class Attention:
    def __init__(self, start_s: float) -> None:
        self.level = Level.ALERT
        self._alert_until_s = self._warm_s = start_s + WARM_UP_S
        self._last_s = start_s
        self._changed_s: Grid = np.full((ROWS, COLUMNS), -math.inf)

    def update(self, time_s: float, drift: Image, logits: Grid) -> None:
        """`drift` is the change over the VCI's looks, and `logits` are the second look's."""
        changed = _changed_blocks(drift)
        is_new = time_s > self._warm_s and (time_s - self._changed_s[changed] >= HABIT_S).any()
        is_slow = time_s - self._last_s >= SLOW_GAP_S
        self._changed_s[changed] = self._last_s = time_s
        if is_new or is_slow or logits.max() > SUSPICIOUS_LOGIT:
            self._alert_until_s = max(self._alert_until_s, time_s + ALERT_S)
        calm = Level.ROUTINE if changed.sum() > MOST_STILL_BLOCKS else Level.STILL
        self.level = Level.ALERT if time_s < self._alert_until_s else calm


def _changed_blocks(drift: Image) -> Grid:
    size = COLUMNS * CELLS_A_BLOCK, ROWS * CELLS_A_BLOCK
    cells = np.abs(cv2.resize(drift, size, interpolation=cv2.INTER_AREA)) >= CHANGED_LEVELS
    return np.asarray(cells.reshape(ROWS, CELLS_A_BLOCK, COLUMNS, CELLS_A_BLOCK).any(axis=(1, 3)))
