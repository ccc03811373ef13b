"""Labelled events, as retraining takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from detector.traces import Trace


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
    load: Callable[[], Trace]
    """Its blocks in and next to the label's box. Traces are not held, as there may be thousands."""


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
