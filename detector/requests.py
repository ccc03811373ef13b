import math
from dataclasses import dataclass
from pathlib import Path

from detector.errors import InputError
from detector.methods import DEFAULT
from detector.sensitivity import DEFAULT_SENSITIVITY, SENSITIVITIES

ANNOTATED_CLIP = "annotated.mp4"


@dataclass(frozen=True)
class Request:
    """One input to analyse. The fields are the arguments of `detector.detect`."""

    path: str
    detector: str = DEFAULT
    interval_s: float | None = None
    weights: Path | None = None
    out: Path | None = None
    sensitivity: str = DEFAULT_SENSITIVITY

    def __post_init__(self) -> None:
        if self.interval_s is not None and not 0 < self.interval_s < math.inf:
            raise InputError(f"The interval must be above 0 seconds, not {self.interval_s}.")
        if self.sensitivity not in SENSITIVITIES:
            raise InputError(f"The sensitivity must be one of: {', '.join(SENSITIVITIES)}.")
