"""Analyses a clip for a report: its events at many alarm levels, and its most suspicious look."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from detector.annotation import draw
from detector.events import EventTracker
from detector.evidence import VCI_PX, to_jpeg
from detector.files import analyse
from detector.requests import Request
from detector.results import Event, Result
from detector.sensitivity import ALARM_SCORES
from detector.vci import render_vci
from detector.watcher import Look

LEVELS = 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99


@dataclass(frozen=True)
class Study(Result):
    events_at: dict[float, list[Event]] = field(default_factory=dict)
    jpeg: bytes | None = None
    """The look with the highest score, beside its VCI."""


def levels_of(detector: str) -> list[float]:
    return sorted({*ALARM_SCORES[detector].values(), *LEVELS})


def study(request: Request) -> Iterator[float | Study]:
    notes = _Notes(levels_of(request.detector))
    for message in analyse(request, notes.add):
        yield notes.study(message) if isinstance(message, Result) else message


class _Notes:
    def __init__(self, levels: list[float]) -> None:
        self._trackers = [EventTracker(level) for level in levels]
        self._events: dict[float, dict[int, Event]] = {level: {} for level in levels}
        self._strongest: Look | None = None

    def add(self, look: Look) -> None:
        for tracker in self._trackers:
            for seen in tracker.follow(round(look.frame.time_s, 3), look.scores):
                self._events[tracker.alarm_score][seen.number] = seen.event
        self._strongest = max(look, self._strongest or look, key=lambda one: one.scores.max())

    def study(self, result: Result) -> Study:
        events_at = {level: list(events.values()) for level, events in self._events.items()}
        jpeg = _beside_its_vci(self._strongest) if self._strongest else None
        return Study(**vars(result), events_at=events_at, jpeg=jpeg)


def _beside_its_vci(look: Look) -> bytes:
    picture = draw(look.frame.fitted(VCI_PX), look)
    return to_jpeg(np.hstack([picture, render_vci(look.verdict.vci, picture.shape[1::-1])]))
