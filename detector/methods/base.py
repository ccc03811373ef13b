from dataclasses import dataclass
from typing import Protocol

from detector.blocks import Grid, Image
from detector.svm import Floats


@dataclass(frozen=True)
class Suspects:
    """The blocks that reached stage two: enough to replay it without the video."""

    blocks: Grid
    features: Floats
    """(suspect blocks, features), the blocks in reading order."""


@dataclass(frozen=True)
class Verdict:
    scores: Grid
    """0..1, for this look alone."""
    vci: Image
    suspects: Suspects


class Method(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...

    def look(self, picture: Image, time_s: float) -> Verdict | None:
        """Takes the next (HEIGHT_PX, WIDTH_PX, 3) picture. None: it only joined the history."""

    def restart(self) -> None:
        """Forgets the pictures so far, since the next does not follow from them."""
