SMALLEST_STEP_S = 0.001
JITTER_S = 0.5


class Clock:
    """Turns a file's timestamps, which may be absent, repeat or restart, into rising seconds."""

    def __init__(self, start_s: float, longest_gap_s: float) -> None:
        self._longest_gap_s = longest_gap_s
        self._offset_s: float | None = None
        self._last_stamp_s: float | None = None
        self._last_s = start_s - SMALLEST_STEP_S
        self._expected_s = start_s

    def tick(self, stamp_s: float | None, duration_s: float) -> float:
        """The time of the next frame."""
        time_s = self._expected_s
        if stamp_s is not None and stamp_s != self._last_stamp_s:
            if self._offset_s is None or self._jumped(stamp_s + self._offset_s):
                self._offset_s = time_s - stamp_s
            time_s = max(stamp_s + self._offset_s, self._last_s + SMALLEST_STEP_S)
            self._last_stamp_s = stamp_s
        self._last_s, self._expected_s = time_s, time_s + duration_s
        return time_s

    def foresee(self, stamp_s: float) -> float | None:
        """The time of a frame that is still to come, unless the timestamps have jumped."""
        if self._offset_s is None or self._jumped(stamp_s + self._offset_s):
            return None
        return stamp_s + self._offset_s

    def _jumped(self, time_s: float) -> bool:
        return not self._last_s - JITTER_S <= time_s <= self._expected_s + self._longest_gap_s
