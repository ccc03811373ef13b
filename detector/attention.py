"""How closely the networks must watch. They are most of the cost, and most footage is routine."""

import math
from enum import IntEnum

import cv2
import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, Image

CELLS_A_BLOCK = 3
CHANGED_LEVELS = 4
"""Of a cell's mean, over the VCI's looks. An encoder makes a still picture pulse by up to 2.2."""
HABIT_S, NEW_S = 30, 4
"""Change is new for NEW_S in a block that had rested for HABIT_S. Otherwise it is routine, as on a
road or a time stamp."""
MOST_STILL_BLOCKS = 6
ONSET_LOGIT, SECOND_LOGIT = 2.5, 0
"""Above these, a network suspects smoke."""
WARM_UP_S = 2.5
SLOW_GAP_S = 0.9
"""Footage with pictures this far apart costs little, and has none to spare."""


class Level(IntEnum):
    ALERT = 0
    """Something changes where nothing did, or a network suspects smoke."""
    ROUTINE = 1
    STILL = 2


class Attention:
    def __init__(self, start_s: float) -> None:
        self.level = Level.ALERT
        self._warm_s, self._last_s = start_s + WARM_UP_S, start_s
        self._changed_s, self._woken_s = np.full((2, ROWS, COLUMNS), -math.inf)

    def update(self, time_s: float, drift: Image, onset_logits: Grid, second_logits: Grid) -> None:
        """`drift` is the change over the VCI's looks."""
        changed, is_warm = _changed_blocks(drift), time_s >= self._warm_s
        self._woken_s[changed & (time_s - self._changed_s >= HABIT_S) & is_warm] = time_s
        is_alert = (
            not is_warm
            or time_s - self._last_s >= SLOW_GAP_S
            or (time_s - self._woken_s[changed] <= NEW_S).any()
            or onset_logits.max() > ONSET_LOGIT
            or second_logits.max() > SECOND_LOGIT
        )
        self._changed_s[changed] = self._last_s = time_s
        calm = Level.ROUTINE if changed.sum() > MOST_STILL_BLOCKS else Level.STILL
        self.level = Level.ALERT if is_alert else calm


def _changed_blocks(drift: Image) -> Grid:
    size = COLUMNS * CELLS_A_BLOCK, ROWS * CELLS_A_BLOCK
    cells = np.abs(cv2.resize(drift, size, interpolation=cv2.INTER_AREA)) >= CHANGED_LEVELS
    return np.asarray(cells.reshape(ROWS, CELLS_A_BLOCK, COLUMNS, CELLS_A_BLOCK).any(axis=(1, 3)))
