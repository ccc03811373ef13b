import math

LOOKS_PER_S = 5
TOLERANCE_S = 0.002


class Sampler:
    """Picks frames by time, so that the frame rate does not change what the detector sees."""

    def __init__(self, per_s: float = LOOKS_PER_S) -> None:
        self._per_s = per_s
        self._last_slot = -1

    def is_due(self, time_s: float) -> bool:
        slot = math.floor((time_s + TOLERANCE_S) * self._per_s)
        due, self._last_slot = slot > self._last_slot, slot
        return due
