"""The detector's loop for a camera: it waits out pans, ignores areas and checks the picture."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from detector.blocks import COLUMNS, ROWS, Image
from detector.live.faults import Trouble
from detector.live.health import RAISE_S, PictureHealth
from detector.live.motion import CameraMotion
from detector.methods.method import Method
from detector.sampling import Sampler
from detector.sources.frames import Frame
from detector.watcher import Look, Watcher

CHECKS_PER_S = 1
OBSCURED = Trouble.COVERED, Trouble.BLURRED
LONGEST_HOLD_S = 3600


class Monitor:
    def __init__(self, method: Method, usual_view: Image | None, is_stream: bool) -> None:
        self.watcher = Watcher(method)
        self.health = PictureHealth(usual_view, RAISE_S if is_stream else 0)
        self._motion = CameraMotion() if is_stream else None
        self._checks = Sampler(CHECKS_PER_S)
        self._ignored = np.zeros((ROWS, COLUMNS), bool)
        self._smoke_seen_s = -math.inf

    def configure(self, sensitivity: str, ignored_blocks: Collection[int]) -> None:
        """Blocks are numbered in reading order."""
        self.watcher.tracker.alarm_score = self.watcher.alarm_scores[sensitivity]
        self._ignored = np.isin(np.arange(ROWS * COLUMNS), list(ignored_blocks)).reshape(
            ROWS, COLUMNS
        )

    def interrupted(self) -> None:
        """The next frame will not follow from the last."""
        self.watcher.method.proposer.restart()
        self.health.start_counting_again()

    def see(self, frame: Frame) -> Look | None:
        if not self.watcher.is_due(frame):
            return None
        if self._motion and self._motion.is_settling(frame.grey, frame.time_s):
            self.watcher.method.proposer.restart()
        # Areas drawn on another view would hide the wrong places.
        self.watcher.ignored = self._ignored & (self.health.trouble != Trouble.MOVED)
        look = self.watcher.judge(frame)
        if look and look.sightings:
            self._smoke_seen_s = frame.time_s
        if not self._motion or self._checks.is_due(frame.time_s):
            smoky = bool(self.watcher.tracker.open_numbers)
            self.health.check(frame, smoky, may_move=not self._ignored.any())
        return look and self._held_if_obscured(look)

    def _held_if_obscured(self, look: Look) -> Look:
        """When the picture vanishes during an event, the likeliest cause is its smoke."""
        time_s = round(look.frame.time_s, 3)
        is_obscured = self.health.sign in OBSCURED and time_s - self._smoke_seen_s < LONGEST_HOLD_S
        if look.sightings or not is_obscured:
            return look
        return replace(look, sightings=self.watcher.tracker.hold(time_s))
