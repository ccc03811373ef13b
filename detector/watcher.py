"""The detector's one loop: frames in, judged looks out."""

from dataclasses import dataclass

import numpy as np

from detector.blocks import COLUMNS, HEIGHT_PX, ROWS, WIDTH_PX, Grid, Image
from detector.events import EventTracker, Sighting
from detector.methods.base import Method, Verdict
from detector.sampling import Sampler
from detector.sensitivity import ALARM_SCORES, DEFAULT_SENSITIVITY
from detector.sources.frames import Frame


@dataclass(frozen=True)
class Look:
    frame: Frame
    verdict: Verdict
    scores: Grid
    """The persistent scores that events are raised from."""
    sightings: list[Sighting]


class Watcher:
    def __init__(self, method: Method, sensitivity: str = DEFAULT_SENSITIVITY) -> None:
        self.method = method
        self.tracker = EventTracker(ALARM_SCORES[sensitivity])
        self.ignored: Grid = np.zeros((ROWS, COLUMNS), bool)
        self._sampler = Sampler()

    def sample(self, frame: Frame) -> Image | None:
        """The frame's picture, if it is one to look at."""
        if frame.damaged:
            self.method.restart()  # A decoder hides lost data under grey smears, much like smoke.
            return None
        return frame.picture(WIDTH_PX, HEIGHT_PX) if self._sampler.is_due(frame.time_s) else None

    def judge(self, frame: Frame, picture: Image) -> Look | None:
        if (verdict := self.method.look(frame, picture)) is None:
            return None
        sightings = self.tracker.update(round(frame.time_s, 3), verdict.scores * ~self.ignored)
        return Look(frame, verdict, self.tracker.scores, sightings)
