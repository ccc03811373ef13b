"""Gathers block scores and keyframes into stretches, for the player."""

import numpy as np

from detector.events import HOLD_SCORE
from detector.sources.frames import Frame
from detector.watcher import Look
from smokeweb.analysis.messages import Scores

STRETCH_S = 30
SEEK_POINT_GAP_S = 1


def smoky_blocks(look: Look) -> dict[int, float]:
    """Scores by block number, in reading order, for the blocks worth drawing."""
    scores = look.scores.ravel()
    return {int(i): round(float(scores[i]), 2) for i in np.flatnonzero(scores >= HOLD_SCORE)}


class ScoreKeeper:
    def __init__(self) -> None:
        self._stretches: list[Scores] = []
        self._seek_point_s = -np.inf

    def add(self, frame: Frame, look: Look | None) -> None:
        time_s = round(frame.time_s, 3)
        if not self._stretches or time_s - self._stretches[-1].start_s >= STRETCH_S:
            self._stretches.append(Scores(time_s, time_s))
        stretch = self._stretches[-1]
        stretch.end_s = round(frame.time_s + frame.duration_s, 3)
        if frame.seek_point and time_s - self._seek_point_s >= SEEK_POINT_GAP_S:
            stretch.seek_points.append(frame.seek_point)
            self._seek_point_s = time_s
        if look:
            stretch.peaks.append((time_s, round(float(look.scores.max()), 2)))
            stretch.looks.append((time_s, smoky_blocks(look), [s.box for s in look.sightings]))

    def take(self) -> list[Scores]:
        stretches, self._stretches = self._stretches, []
        return stretches
