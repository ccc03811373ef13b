from dataclasses import dataclass
from typing import Protocol

from detector.blocks import Grid, Image
from detector.results import SiteSvm
from detector.sources.frames import Frame
from detector.traces import Suspects


@dataclass(frozen=True)
class Verdict:
    first_scores: Grid
    """Stage one's, 0..1."""
    scores: Grid
    """Stage two's, 0..1, for this look alone."""
    vci: Image
    suspects: Suspects


class Method(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def base_version(self) -> str:
        """Of the weights that it was loaded with."""

    @property
    def version(self) -> str:
        """Of the model in use."""

    def use_svm(self, svm: SiteSvm | None) -> None:
        """From the next look on, with the history kept. None stands for its own."""

    def look(self, frame: Frame, picture: Image) -> Verdict | None:
        """Takes the next frame, with its (HEIGHT_PX, WIDTH_PX, 3) picture.

        None: it only joined the history.
        """

    def restart(self) -> None:
        """Forgets the pictures so far, since the next does not follow from them."""
