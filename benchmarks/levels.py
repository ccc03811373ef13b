"""The search for an alarm level, the same for every detector."""

from collections.abc import Iterable, Sequence

import numpy as np

from detector.blocks import Grid
from detector.classifier import Floats
from detector.evaluation.manifests import Row
from detector.evaluation.metrics import score_clip
from detector.events import EventTracker
from detector.results import Event, Result

Scores = Sequence[tuple[float, Grid]]


def events_at(level: float, persistent: Scores) -> list[Event]:
    tracker, events = EventTracker(level), dict[int, Event]()
    for time_s, grid in persistent:
        events |= {seen.number: seen.event for seen in tracker.follow(time_s, grid)}
    return list(events.values())


def counts_at(levels: Floats, clips: Iterable[tuple[Row, Scores]]) -> tuple[Floats, Floats]:
    """Smoke clips found and clear clips alarming, at each of the rising levels."""
    hits = {"smoke": np.zeros(len(levels), int), "none": np.zeros(len(levels), int)}
    for row, persistent in clips:
        hits[row.label] += _highest_with_a_hit(levels, row, persistent) >= levels
    return hits["smoke"], hits["none"]


def _highest_with_a_hit(levels: Floats, row: Row, persistent: Scores) -> float:
    peak = max((float(grid.max()) for _, grid in persistent), default=0)
    if row.label == "none":
        return peak
    for level in levels[peak >= levels][::-1]:
        if score_clip(row, Result("", "", "", events=events_at(level, persistent))).hit:
            return float(level)
    return 0
