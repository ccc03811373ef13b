"""Steps 1 to 10."""

import cv2
import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, Image
from detector.classifier import logistic
from detector.methods.base import Proposal, Proposer
from detector.methods.paper import SIZE
from detector.methods.paper.change import DIFFERENCES, VisualChange, as_blocks, only_in, variation
from detector.methods.paper.hog import hog_of
from detector.network import loaded
from detector.sampling import EVERY_FRAME
from detector.sources.frames import Frame
from detector.traces import Suspects


class PaperProposer(Proposer):
    looks_per_s = EVERY_FRAME
    history_looks = DIFFERENCES + 1

    def __init__(self, dncnn: bytes) -> None:
        self._dncnn = loaded(dncnn)
        self._patches: Image | None = None
        self._logits = np.zeros(ROWS * COLUMNS, np.float32)
        self.restart()

    def restart(self) -> None:
        self._grey: Image | None = None
        self._change = VisualChange(SIZE[::-1])

    def look(self, frame: Frame) -> Proposal | None:
        picture = cv2.resize(frame.picture(*frame.size_px), SIZE, interpolation=cv2.INTER_LINEAR)
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        earlier, self._grey = self._grey, grey
        if earlier is None:
            return None
        logits = self._judge_blocks(picture)
        blocks = logits > 0
        self._change.add(only_in(blocks, variation(picture, grey, earlier)))
        if not self._change.is_full:
            return None
        vci = self._change.image()
        features = hog_of(as_blocks(vci)[blocks.ravel()])
        return Proposal(Suspects(round(frame.time_s, 3), blocks, features), logistic(logits), vci)

    def _judge_blocks(self, picture: Image) -> Grid:
        """A block whose pixels are all as they were keeps its logit. Codecs leave many so."""
        earlier, self._patches = self._patches, as_blocks(picture)
        for number, patch in enumerate(self._patches):
            if earlier is None or not np.array_equal(patch, earlier[number]):
                self._logits[number] = self._dncnn.outputs_for(patch)[0]
        return self._logits.reshape(ROWS, COLUMNS)
