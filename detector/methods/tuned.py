"""The default method: networks propose blocks, and an SVM on them and on the VCI decides."""

import numpy as np

from detector.blocks import Image
from detector.errors import InputError
from detector.features import FEATURES
from detector.methods.base import Verdict
from detector.methods.proposer import Proposer
from detector.results import SiteSvm
from detector.sources.frames import Frame
from detector.svm import Svm
from detector.weights import Weights


class Tuned:
    name = "tuned"

    def __init__(self, weights: Weights) -> None:
        self.version = self.base_version = weights.version
        self._proposer = Proposer(weights.networks)
        self._svm = self._own_svm = Svm.from_bytes(weights.svm)
        if len(self._svm.mean) != len(FEATURES):
            raise InputError(
                "These weights are for an earlier release. Renew them: smokeweb train --stage two"
            )

    def use_svm(self, svm: SiteSvm | None) -> None:
        if (version := svm.version if svm else self.base_version) != self.version:
            self._svm = Svm.from_bytes(svm.content) if svm else self._own_svm
            self.version = version

    def look(self, frame: Frame, picture: Image) -> Verdict | None:
        if (proposal := self._proposer.look(frame, picture)) is None:
            return None
        suspects, clues = proposal
        first_scores = 1 / (1 + np.exp(-np.maximum(clues.logits, clues.onset_logits)))
        return Verdict(first_scores, suspects.scores(self._svm), clues.vci, suspects)

    def restart(self) -> None:
        self._proposer.restart()
