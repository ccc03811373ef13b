from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from detector.blocks import Grid, Image
from detector.sources.frames import Frame
from detector.traces import Suspects


class Proposal(NamedTuple):
    suspects: Suspects
    first_scores: Grid
    """Stage one's, 0..1."""
    vci: Image
    """The change that it saw: in grey levels a look, or as uint8 where it scales that itself."""


class Proposer(ABC):
    """Everything in a method before its classifier. Training runs it alone."""

    looks_per_s: ClassVar[float]
    history_looks: ClassVar[int]
    """Its first verdict comes with this look."""

    @abstractmethod
    def look(self, frame: Frame) -> Proposal | None:
        """Takes the next frame. None: it only joined the history."""

    @abstractmethod
    def restart(self) -> None:
        """Forgets the pictures so far, since the next does not follow from them."""

    def proposals_in(self, looks: Iterable[Frame]) -> Iterator[Proposal]:
        return filter(None, map(self.look, looks))

    def suspects_in(self, looks: Iterable[Frame]) -> Iterator[Suspects]:
        return (proposal.suspects for proposal in self.proposals_in(looks))
