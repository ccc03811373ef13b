"""The default method: the block DNCNN proposes, and an SVM on the VCI's features decides."""

import numpy as np

from detector.blocks import Grid, Image
from detector.dncnn import BlockNetwork
from detector.features import find_suspects
from detector.methods.base import Suspects, Verdict
from detector.svm import Svm
from detector.vci import DIFFERENCES, ChangeHistory, is_cut, small_grey
from detector.weights import Weights

FEWEST_DIFFERENCES = 3
VERDICT_GAP_S = 0.3
"""In video, every second look is judged. The others only feed the VCI."""
SCORE_SLOPE = 2


class Proposer:
    """Everything before the SVM. Training runs it alone to collect examples."""

    def __init__(self, network: bytes) -> None:
        self._network = BlockNetwork(network)
        self._history: ChangeHistory | None = None
        self._judged_s = -np.inf
        self._calm_looks = DIFFERENCES

    def look(self, picture: Image, time_s: float) -> tuple[Suspects, Image] | None:
        """The suspect blocks and the VCI, if this look is one to judge."""
        grey = small_grey(picture)
        if self._history is None or self._is_sudden_change(self._history.grey, grey):
            self._history = ChangeHistory(grey)
            return None
        self._history.add(grey)
        too_soon = time_s - self._judged_s < VERDICT_GAP_S
        if too_soon or len(self._history.differences) < FEWEST_DIFFERENCES:
            return None
        self._judged_s = time_s
        vci = self._history.vci()
        return find_suspects(self._network.logits(picture), vci, self._history), vci

    def restart(self) -> None:
        self._history = None

    def _is_sudden_change(self, before: Image, after: Image) -> bool:
        """Upheaval that goes on, as in a wall of smoke or a time-lapse, must still be judged."""
        calm_looks, upheaval = self._calm_looks, is_cut(before, after)
        self._calm_looks = 0 if upheaval else calm_looks + 1
        return upheaval and calm_looks >= DIFFERENCES


class Tuned:
    name = "tuned"

    def __init__(self, weights: Weights) -> None:
        self.version = weights.version
        self._proposer = Proposer(weights.network)
        self._svm = Svm.from_bytes(weights.svm)

    def look(self, picture: Image, time_s: float) -> Verdict | None:
        if (proposal := self._proposer.look(picture, time_s)) is None:
            return None
        suspects, vci = proposal
        return Verdict(block_scores(suspects, self._svm), vci, suspects)

    def restart(self) -> None:
        self._proposer.restart()


def block_scores(suspects: Suspects, svm: Svm) -> Grid:
    """0..1 for each block, and zero for those that were not suspect."""
    scores = np.zeros(suspects.blocks.shape, np.float32)
    scores[suspects.blocks] = 1 / (1 + np.exp(-SCORE_SLOPE * svm.decide(suspects.features)))
    return scores
