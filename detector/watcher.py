"""The detector's one loop: frames in, judged looks out."""

from dataclasses import dataclass

import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid
from detector.events import EventTracker, Sighting
from detector.methods.method import Method, Verdict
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
    is_kept: bool
    """Records keep at most five looks a second, and each that raises an event."""


class Watcher:
    def __init__(self, method: Method, sensitivity: str = DEFAULT_SENSITIVITY) -> None:
        self.method, self.alarm_scores = method, ALARM_SCORES[method.name]
        self.tracker = EventTracker(self.alarm_scores[sensitivity], method.classifier.persistence)
        self.ignored: Grid = np.zeros((ROWS, COLUMNS), bool)
        self._sampler, self._records = Sampler(method.proposer.looks_per_s), Sampler()

    def is_due(self, frame: Frame) -> bool:
        """Whether the frame is one to look at. Ask once for each."""
        if frame.damaged:
            # A decoder hides lost data under grey smears, much like smoke.
            self.method.proposer.restart()
            return False
        return self._sampler.is_due(frame.time_s)

    def judge(self, frame: Frame) -> Look | None:
        if (verdict := self.method.look(frame)) is None:
            return None
        count = self.tracker.count
        sightings = self.tracker.update(round(frame.time_s, 3), verdict.scores * ~self.ignored)
        is_kept = self._records.is_due(frame.time_s) or self.tracker.count > count
        return Look(frame, verdict, self.tracker.scores, sightings, is_kept)
