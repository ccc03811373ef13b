"""A pretrained network's opinion of each block. It is dear, so it is asked only when it matters."""

import math

import cv2
import numpy as np

from detector.attention import Level
from detector.blocks import COLUMNS, ROWS, Grid
from detector.network import loaded
from detector.sources.frames import Frame

SIZE = 480, 384
CELL_PX = 16
EMBEDDING = 32
FIRST_GAP_S, BUSY_GAP_S = 0.75, 4.5
"""On alert, with blocks proposed, the gap doubles from one to the other, unless there is news."""
IDLE_GAPS_S = 8, 8, 16
"""Otherwise, by the level of attention."""
NEWS_LOGITS = 1.5
"""It is news when stage one's score at a place rises this far above those judged there."""
FORGOTTEN_LOGITS_PER_S = 0.03


class SecondLook:
    def __init__(self, model: bytes) -> None:
        self._network = loaded(model)
        self.opinion: Grid = np.zeros((ROWS, COLUMNS, 1 + EMBEDDING), np.float32)
        """For each block: a logit, then what the block shows in DINOv2's main components."""
        self.forget()

    def forget(self) -> None:
        self._looked_s, self._gap_s = -math.inf, FIRST_GAP_S
        self._judged: Grid = np.full((ROWS, COLUMNS), -np.inf, np.float32)

    def consider(self, frame: Frame, logits: Grid, proposed: Grid, level: Level) -> None:
        """Renews the opinion, if stage one's logits or the time call for it."""
        is_news = bool((proposed & (logits > self._judged + NEWS_LOGITS)).any())
        is_open = level == Level.ALERT and proposed.any()
        gap_s = FIRST_GAP_S if is_news else self._gap_s if is_open else IDLE_GAPS_S[level]
        if (waited_s := frame.time_s - self._looked_s) >= gap_s:
            self.opinion = self._network.run(frame.picture(*SIZE))
            self._looked_s, self._gap_s = frame.time_s, min(2 * gap_s, BUSY_GAP_S)
            faded = self._judged - FORGOTTEN_LOGITS_PER_S * waited_s
            self._judged = np.maximum(faded, cv2.dilate(logits, np.ones((3, 3), np.uint8)))
