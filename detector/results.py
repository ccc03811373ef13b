"""What an analysis finds. Times are seconds from the first frame."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

COLUMNS, ROWS = 15, 12
"""Of the grid of blocks that boxes lie on."""

Outcome = Literal["smoke", "clear", "unjudged", "failed"]
Reason = Literal["too short", "too dark", "blank", "damaged", "missing"]


class Box(NamedTuple):
    """A rectangle in fractions of the upright picture."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def area(self) -> float:
        return max(0.0, self.x1 - self.x0) * max(0.0, self.y1 - self.y0)

    def mostly_overlaps(self, other: "Box") -> bool:
        """Whether half of the smaller of the two lies in the other."""
        return 2 * self.intersection(other).area >= min(self.area, other.area) > 0

    def intersection(self, other: "Box") -> "Box":
        return Box(
            max(self.x0, other.x0),
            max(self.y0, other.y0),
            min(self.x1, other.x1),
            min(self.y1, other.y1),
        )


class SeekPoint(NamedTuple):
    """A keyframe: its time in the footage, and the two ways to find it in the file."""

    time_s: float
    timestamp: int | None
    position: int | None


class SiteClassifier(NamedTuple):
    """A retrained stage two, as the bytes of its arrays."""

    version: str
    content: bytes


@dataclass(frozen=True)
class Event:
    """One plume."""

    start_s: float
    alarm_s: float
    """When the detector could first have said so, from the frames up to then."""
    end_s: float
    score: float
    """The highest that the event reached, 0..1."""
    box: Box
    peak_s: float
    """The event's strongest moment, which `box` describes."""


@dataclass(frozen=True)
class Evidence:
    """An event's news. A file is None where the last one given still holds."""

    number: int
    event: Event
    frame_jpeg: bytes | None
    vci_jpeg: bytes | None
    trace_npz: bytes | None


@dataclass(frozen=True)
class Span:
    """Footage that could not be judged."""

    start_s: float
    end_s: float
    reason: Reason


@dataclass(frozen=True)
class Result:
    source: str
    detector: str
    model: str
    seconds: float = 0.0
    frames: int = 0
    outcome: Outcome = "failed"
    unjudged: list[Span] = field(default_factory=list)
    error: str | None = None
    events: list[Event] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
