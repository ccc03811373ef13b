"""Faults of the picture itself. Each must last before it shows, and clears by itself."""

import math

from detector.blocks import HEIGHT_PX, WIDTH_PX, Image
from detector.coverage import DARK_LEVEL, unusable
from detector.live.faults import Trouble
from detector.live.freezing import FreezeCheck
from detector.live.view import View
from detector.sources.frames import Frame

RAISE_S, RAISE_CHECKS = 8, 3
CLEAR_S = 2
DAWN_MARGIN = 5
"""Grey levels. Without it, dusk would raise and clear "too dark" again and again."""
SAME_VIEW, DRIFTING_VIEW = 0.2, 0.6
RELEARN_S = 30
ACCEPT_MOVE_S = 60


class PictureHealth:
    def __init__(self, usual: Image | None = None, patience_s: float = RAISE_S) -> None:
        self._patience_s = patience_s
        self.trouble: Trouble | None = None
        self.sign: Trouble | None = None
        """What the latest picture alone suggests."""
        self.usual = None if usual is None else View.of(usual)
        self._sign_since_s = self._learnt_s = -math.inf
        self._unwell_since_s, self._unwell_checks = math.inf, 0
        self._freezing = FreezeCheck()

    def check(self, frame: Frame, smoky: bool, may_move: bool) -> None:
        """`may_move` lets a new view become the usual one. Smoke outranks what it can cause."""
        view, time_s = View.of(frame.grey), frame.time_s
        sign = self._diagnose(frame, view)
        if sign != self.sign:
            self.sign, self._sign_since_s = sign, time_s
        if sign == Trouble.MOVED and may_move and time_s - self._sign_since_s >= ACCEPT_MOVE_S:
            self.usual = view
        if sign is None and not smoky:
            self._learn(view, time_s)
        self._settle(None if smoky and sign != Trouble.FROZEN else sign, time_s)

    def start_counting_again(self) -> None:
        """Time without pictures is no evidence that a sign has lasted."""
        self._unwell_since_s, self._unwell_checks = math.inf, 0
        self._freezing = FreezeCheck()

    def _diagnose(self, frame: Frame, view: View) -> Trouble | None:
        is_frozen = self._freezing.is_repeat(frame.picture(WIDTH_PX, HEIGHT_PX))
        margin = DAWN_MARGIN if self.trouble == Trouble.TOO_DARK else 0
        if reason := unusable(frame.grey, DARK_LEVEL + margin):
            return Trouble.TOO_DARK if reason == "too dark" else Trouble.COVERED
        if self.usual and view.is_covered(self.usual):
            return Trouble.COVERED
        if is_frozen:
            return Trouble.FROZEN
        if self.usual and view.likeness(self.usual) < SAME_VIEW:
            return Trouble.MOVED
        return Trouble.BLURRED if self.usual and view.is_blurred(self.usual) else None

    def _learn(self, view: View, time_s: float) -> None:
        """Follows the light and the weather, so that only a sudden change is a fault."""
        is_due = time_s - self._learnt_s >= RELEARN_S
        if not self.usual or is_due or view.likeness(self.usual) < DRIFTING_VIEW:
            self.usual, self._learnt_s = view, time_s

    def _settle(self, sign: Trouble | None, time_s: float) -> None:
        steady_s = time_s - self._sign_since_s
        if sign is None:
            self._unwell_since_s, self._unwell_checks = math.inf, 0
            self.trouble = self.trouble if steady_s < CLEAR_S else None
            return
        self._unwell_since_s = min(self._unwell_since_s, time_s)
        self._unwell_checks += 1
        # A first fault may take any mix of signs. It takes one steady sign to rename it.
        lasted_s = steady_s if self.trouble else time_s - self._unwell_since_s
        if lasted_s >= self._patience_s and self._unwell_checks >= RAISE_CHECKS:
            self.trouble = sign
