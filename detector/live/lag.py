import math

WINDOW_S = 15
"""Longer than an HLS segment, whose frames all arrive at once."""
BEHIND_S = 2


class LagMeter:
    """How far the reading trails the live picture, judged without trusting the camera's clock.

    A packet's delay is its arrival less its timestamp. The smallest delay counts as live.
    """

    def __init__(self, now_s: float) -> None:
        self.lag_s = 0.0
        self._live_delay_s = self._window_delay_s = math.inf
        self._window_start_s = self._last_s = now_s
        self._idle_share = 1.0

    @property
    def is_behind(self) -> bool:
        """A reader that mostly waits has no backlog: its lag is the network's or the camera's."""
        return self.lag_s > BEHIND_S and self._idle_share < 0.25

    def record(self, stamp_s: float, now_s: float, waited_s: float) -> None:
        """`waited_s` is how long the reader was blocked on this packet."""
        if (elapsed_s := now_s - self._last_s) > 0:
            weight = 1 - math.exp(-elapsed_s / BEHIND_S)
            self._idle_share += weight * (min(1, waited_s / elapsed_s) - self._idle_share)
        delay_s, self._last_s = now_s - stamp_s, now_s
        self._window_delay_s = min(self._window_delay_s, delay_s)
        if now_s - self._window_start_s >= WINDOW_S:
            if self._idle_share > 0.5:
                self._live_delay_s = self._window_delay_s
            self._window_start_s, self._window_delay_s = now_s, math.inf
        self._live_delay_s = min(self._live_delay_s, delay_s)
        self.lag_s = delay_s - self._live_delay_s
