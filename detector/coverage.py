"""Keeps account of the footage that could not be judged, so that it never passes for clear."""

import numpy as np

from detector.blocks import Image
from detector.results import Reason, Span

DARK_LEVEL = 20
BLANK_RANGE = 4
EXTREME_SHARE = 0.02
"""The brightest and darkest pixels are left out: a time stamp shows on a black picture too."""
SHORTEST_SPAN_S = 1
"""A shorter fade or flash hides no smoke. Damage is reported however short."""


def unusable(grey: Image, dark_level: int = DARK_LEVEL) -> Reason | None:
    """Why smoke could not be seen in this picture, if it could not."""
    levels = np.sort(grey[::4, ::4], None, kind="stable")
    margin = int(levels.size * EXTREME_SHARE)
    if levels[-margin] < dark_level:
        return "too dark"
    return "blank" if levels[-margin] - levels[margin] < BLANK_RANGE else None


class Coverage:
    def __init__(self) -> None:
        self._spans: list[Span] = []

    def miss(self, start_s: float, end_s: float, reason: Reason) -> None:
        last = self._spans[-1] if self._spans else None
        if last and last.reason == reason and start_s - last.end_s < SHORTEST_SPAN_S / 2:
            self._spans[-1] = Span(last.start_s, end_s, reason)
        else:
            self._spans.append(Span(start_s, end_s, reason))

    def spans(self) -> list[Span]:
        return [
            Span(round(span.start_s, 3), round(span.end_s, 3), span.reason)
            for span in self._spans
            if span.reason in ("damaged", "missing") or span.end_s - span.start_s >= SHORTEST_SPAN_S
        ]
