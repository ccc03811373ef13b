"""The default method: networks propose blocks, and an SVM on them and on the VCI decides."""

import math

import numpy as np

from detector import onset
from detector.attention import Attention
from detector.blocks import COLUMNS, HEIGHT_PX, ROWS, WIDTH_PX, Grid, Image, block_means
from detector.classifier import logistic
from detector.features import Clues, describe
from detector.methods.base import Proposal, Proposer
from detector.network import loaded
from detector.sampling import LOOKS_PER_S
from detector.second_look import SecondLook
from detector.sources.frames import Frame
from detector.traces import Suspects
from detector.vci import DIFFERENCES, ChangeHistory, is_cut

FEWEST_DIFFERENCES = 3
GAPS_S = {
    "attention": (0.3, 0.3, 0.3),
    "verdict": (0.3, 0.3, 1.1),
    "dncnn": (0.7, 2.3, 7.9),
    "onset": (1.5, 3.1, 7.9),
}
"""The least time between two of each step, by the level of attention."""
SUSPECT_LOGIT = -1
LEAST_CHANGE = 0.1
"""Grey levels a look. Below it a block stands still, however much it looks like smoke."""


class TunedProposer(Proposer):
    looks_per_s = LOOKS_PER_S
    history_looks = FEWEST_DIFFERENCES + 1

    def __init__(self, dncnn: bytes, onset_network: bytes, second_look: bytes) -> None:
        self._dncnn = loaded(dncnn)
        self._onset = onset.Onset(onset_network)
        self._second_look = SecondLook(second_look)
        self._history: ChangeHistory | None = None
        self._logits: Grid = np.zeros((ROWS, COLUMNS), np.float32)
        self._last_s: dict[str, float] = {}
        self._attention = Attention(0)
        self._calm_looks = DIFFERENCES

    def look(self, frame: Frame) -> Proposal | None:
        grey = frame.grey
        if self._history is None or self._is_sudden_change(self._history.grey, grey):
            self._history, self._last_s = ChangeHistory(grey), {}
            self._attention = Attention(frame.time_s)
            self._onset.start(frame.picture(*onset.SIZE), grey, frame.time_s)
            self._second_look.forget()
            return None
        self._history.add(grey)
        has_history = len(self._history.steps) >= FEWEST_DIFFERENCES
        if not (has_history and self._is_due("attention", frame)):
            return None
        opinions = self._onset.logits, self._second_look.opinion[..., 0]
        self._attention.update(frame.time_s, self._history.drift, *opinions)
        if not self._is_due("verdict", frame):
            return None
        if self._is_due("dncnn", frame):
            self._logits = self._dncnn.run(frame.picture(WIDTH_PX, HEIGHT_PX))[..., 0]
        if self._is_due("onset", frame):
            self._onset.look(frame.picture(*onset.SIZE), grey, frame.time_s)
        return self._propose(frame, self._history)

    def restart(self) -> None:
        self._history = None

    def _propose(self, frame: Frame, history: ChangeHistory) -> Proposal:
        vci, logits, onset_logits = history.vci(), self._logits, self._onset.logits
        is_changing = block_means(vci) > LEAST_CHANGE
        proposed = (logits > SUSPECT_LOGIT) & is_changing | (onset_logits > SUSPECT_LOGIT)
        highest = np.maximum(logits, onset_logits)
        self._second_look.consider(frame, highest, proposed, self._attention.level)
        opinion = self._second_look.opinion
        blocks = proposed | (opinion[..., 0] > SUSPECT_LOGIT) & is_changing
        clues = Clues(logits, onset_logits, opinion, vci, history, self._onset.earlier_grey)
        # As traces store them, so that a replay gives the very same scores.
        features = describe(clues, blocks).astype(np.float16)
        return Proposal(Suspects(round(frame.time_s, 3), blocks, features), logistic(highest), vci)

    def _is_due(self, step: str, frame: Frame) -> bool:
        waited_s = frame.time_s - self._last_s.get(step, -math.inf)
        if is_due := waited_s >= GAPS_S[step][self._attention.level]:
            self._last_s[step] = frame.time_s
        return is_due

    def _is_sudden_change(self, before: Image, after: Image) -> bool:
        """Upheaval that goes on, as in a wall of smoke or a time-lapse, must still be judged."""
        calm_looks, upheaval = self._calm_looks, is_cut(before, after)
        self._calm_looks = 0 if upheaval else calm_looks + 1
        return upheaval and calm_looks >= DIFFERENCES
