from dataclasses import dataclass

from detector.blocks import Grid, Image
from detector.classifier import Classifier, unpacked
from detector.methods.base import Proposer
from detector.results import SiteClassifier
from detector.sources.frames import Frame
from detector.traces import Suspects


@dataclass(frozen=True)
class Verdict:
    """A proposal, and what the classifier made of it."""

    suspects: Suspects
    first_scores: Grid
    vci: Image
    scores: Grid
    """Stage two's, 0..1, for this look alone."""


class Method:
    def __init__(self, name: str, version: str, proposer: Proposer, classifier: Classifier) -> None:
        self.name, self.proposer = name, proposer
        self.base_version = version
        """Of the weights that it was loaded with."""
        self.version = version
        """Of the model in use."""
        self.classifier = self._own = classifier

    def use(self, site: SiteClassifier | None) -> None:
        """From the next look on, with the history kept. None stands for its own."""
        if (version := site.version if site else self.base_version) != self.version:
            self.classifier = unpacked(type(self._own), site.content) if site else self._own
            self.version = version

    def look(self, frame: Frame) -> Verdict | None:
        if (proposal := self.proposer.look(frame)) is None:
            return None
        return Verdict(*proposal, proposal.suspects.scores(self.classifier))
