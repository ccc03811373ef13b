"""What a retraining reports. It imports nothing heavy, since the server reads these too."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Step(NamedTuple):
    progress: float
    doing: str


class Estimate(NamedTuple):
    """Of false alarms that were left out of training, and that the shipped model raises."""

    quieted: int
    of: int


@dataclass(frozen=True)
class Outcome:
    classifier: bytes | None
    """None if the candidate was rejected."""
    sentences: list[str]
    changes: dict[str, list[Any]] = field(default_factory=dict)
    estimate: Estimate | None = None
