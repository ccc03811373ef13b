import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from detector.sources.frames import Frame

LOOKS_PER_S = 5
EVERY_FRAME = 1000
"""Looks a second that no video outruns."""
TOLERANCE_S = 0.002


class Sampler:
    """Picks frames by time, so that the frame rate does not change what the detector sees."""

    def __init__(self, per_s: float = LOOKS_PER_S) -> None:
        self._per_s = per_s
        self._last_slot = -1

    def is_due(self, time_s: float) -> bool:
        slot = slot_of(time_s, self._per_s)
        due, self._last_slot = slot > self._last_slot, slot
        return due


def slot_of(time_s: float, per_s: float) -> int:
    """The first frame of each slot is looked at."""
    return math.floor((time_s + TOLERANCE_S) * per_s)


def looks_in(frames: Iterable[Frame], per_s: float = LOOKS_PER_S) -> Iterator[Frame]:
    """The frames to look at. Each remembers its pictures, for callers that look more than once."""
    sampler = Sampler(per_s)
    for frame in frames:
        if not frame.damaged and sampler.is_due(frame.time_s):
            yield replace(frame, picture=cache(frame.picture))
