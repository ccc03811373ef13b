"""What passes between a task and its child process."""

from dataclasses import dataclass, field
from typing import NamedTuple

from detector.results import Box, Evidence, Result, SeekPoint


class Piece(NamedTuple):
    """One of the stored files that, end to end, make up a recording."""

    path: str
    size: int


@dataclass
class Scores:
    """The contents of a Stretch."""

    start_s: float
    end_s: float
    peaks: list[tuple[float, float]] = field(default_factory=list)
    looks: list[tuple[float, dict[int, float], list[Box]]] = field(default_factory=list)
    seek_points: list[SeekPoint] = field(default_factory=list)


class Setup(NamedTuple):
    """What a Run records of the detector."""

    detector: str
    model: str
    alarm_score: float


@dataclass(frozen=True)
class Report:
    """All that happened since the last report."""

    setup: Setup
    progress: float
    scores: list[Scores]
    evidence: list[Evidence]
    result: Result | None = None
