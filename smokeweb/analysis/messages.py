"""What passes between a task and its child process."""

from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from detector.errors import InputError
from detector.live.faults import Trouble
from detector.results import Box, Evidence, Result, SeekPoint, SiteClassifier


def blind_s(interval_s: float | None) -> float:
    """An event stays open this long into an outage, so that a brief one does not split it."""
    return max(60, 12 * (interval_s or 0))


class StorageAway(InputError):
    """Through no fault of the file."""


class Piece(NamedTuple):
    """One of the stored files that, end to end, make up a recording."""

    location: str
    """A path or a URL."""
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
    base_model: str
    alarm_score: float


@dataclass(frozen=True)
class Report:
    """All that happened since the last report."""

    setup: Setup
    progress: float
    scores: list[Scores]
    evidence: list[Evidence]
    result: Result | None = None


@dataclass(frozen=True)
class Orders:
    """What a running camera can be told without reconnecting."""

    sensitivity: str
    ignored_blocks: frozenset[int]
    previews: bool = False
    close_ups: bool = False
    areas_drawn_at: float | None = None
    """When it changes, someone has confirmed the areas on the present view."""
    classifier: SiteClassifier | None = None


@dataclass(frozen=True)
class Status:
    """Times are seconds since the epoch."""

    trouble: Trouble | None
    cause: str
    is_analysing: bool
    frame_at: float | None
    lag_s: float
    looks_per_s: float
    description: str


@dataclass(frozen=True)
class Alarm:
    """News of a camera's event. Its times are on the clock of its clip."""

    run_id: UUID
    setup: Setup
    started_at: float
    pace: float
    evidence: Evidence
    is_open: bool
    watch: UUID
    """The same for all alarms of one child process."""


@dataclass(frozen=True)
class SavedClip:
    run_id: UUID
    content: bytes
    scores: Scores


@dataclass(frozen=True)
class Preview:
    frame_at: float
    jpeg: bytes
    blocks: dict[int, float]
    boxes: list[Box]
    vci_jpeg: bytes | None
    """Only in a close-up, which also has every block's score."""


@dataclass(frozen=True)
class UsualView:
    """The grey picture that a moved view is noticed against, as PNG."""

    png: bytes


@dataclass(frozen=True)
class WouldAlarm:
    """The camera's scores have raised an event at this sensitivity."""

    sensitivity: str


@dataclass(frozen=True)
class LabelledFootage:
    """Times are on the recording's clock."""

    detector: str
    pieces: list[Piece]
    point: SeekPoint | None
    pace: float
    start_s: float
    end_s: float
    box: Box


@dataclass(frozen=True)
class LessonFiles:
    """Each is None where it was not asked for, or the footage is too short for it."""

    picture: bytes | None = None
    trace: bytes | None = None
    taught_drill: bytes | None = None
    tested_drill: bytes | None = None


@dataclass(frozen=True)
class StoredCase:
    """A label, with the locations of its traces."""

    key: int
    is_smoke: bool
    place: int
    alarm_score: float
    box: Box
    trace: str
    drills: tuple[str, str] | None
