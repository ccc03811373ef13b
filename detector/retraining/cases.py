"""Labelled events, as retraining takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, blocks_in, with_neighbours
from detector.classifier import Classifier
from detector.results import Box
from detector.traces import Trace


def blocks_of(box: Box) -> Grid:
    """The blocks that a label speaks for: those in its box, or at its middle, and their rim."""
    blocks = blocks_in(box)
    row, column = (np.array([box.y0 + box.y1, box.x0 + box.x1]) / 2.001 * blocks.shape).astype(int)
    blocks[row, column] = True
    return with_neighbours(blocks)


@dataclass(frozen=True)
class Drills:
    """Rendered smoke at the very place of a false alarm: one plume to learn, another to test."""

    taught: Trace
    tested: Trace


@dataclass(frozen=True)
class Case:
    key: int
    is_smoke: bool
    place: int
    """The same for labels on the same part of the same view."""
    alarm_score: float
    box: Box
    load: Callable[[], Trace]
    """Of the whole picture. Traces are not held, as there may be thousands."""

    def trace(self) -> Trace:
        return self.load().within(blocks_of(self.box))

    def clear_trace(self, classifier: Classifier) -> Trace:
        """A false alarm vouches for the rest of the picture too, but not for other events in it."""
        whole, others = self.load(), np.zeros((ROWS, COLUMNS), bool)
        for event in whole.events(classifier, self.alarm_score):
            if not event.box.mostly_overlaps(self.box):
                others |= with_neighbours(blocks_of(event.box))
        return whole.within(~others | blocks_of(self.box))


@dataclass(frozen=True)
class Labels:
    cases: Sequence[Case]
    """Newest first."""
    drills: dict[int, Drills]
    """By place. A false alarm is learnt only where there are drills to keep its place watched."""

    @property
    def smoke(self) -> list[Case]:
        return [case for case in self.cases if case.is_smoke]

    @property
    def false_alarms(self) -> list[Case]:
        return [case for case in self.cases if not case.is_smoke]
