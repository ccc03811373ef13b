"""Gathers block scores and keyframes into stretches, for the player."""

from typing import NamedTuple

import numpy as np

from detector.events import HOLD_SCORE
from detector.results import Box
from detector.sources.frames import Frame
from detector.watcher import Look
from smokeweb.analysis.messages import Scores

STRETCH_S = 30
SEEK_POINT_GAP_S = 1


class LookScores(NamedTuple):
    time_s: float
    peak: float
    blocks: dict[int, float]
    """By block number, in reading order."""
    boxes: list[Box]


def look_scores(look: Look, lowest: float = HOLD_SCORE) -> LookScores:
    scores = look.scores.ravel()
    blocks = {int(i): round(float(scores[i]), 2) for i in np.flatnonzero(scores >= lowest)}
    boxes = [seen.box for seen in look.sightings]
    return LookScores(round(look.frame.time_s, 3), round(float(scores.max()), 2), blocks, boxes)


def add_look(stretch: Scores, look: LookScores) -> None:
    stretch.peaks.append((look.time_s, look.peak))
    stretch.looks.append((look.time_s, look.blocks, look.boxes))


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
        if look and look.is_kept:
            add_look(stretch, look_scores(look))

    def take(self) -> list[Scores]:
        stretches, self._stretches = self._stretches, []
        return stretches
