"""Regions that move and have smoke's colours, each described by its texture."""

import json

import cv2
import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, Image
from detector.classifier import Floats
from detector.methods.base import Proposal, Proposer
from detector.methods.vibe import SIZE
from detector.methods.vibe.colour import SmokeColours
from detector.methods.vibe.motion import Background, Mask, cleaned
from detector.methods.vibe.texture import GLCM_VALUES, LBP_BINS, texture_of
from detector.sampling import EVERY_FRAME
from detector.sources.frames import Frame
from detector.traces import Suspects

SMALLEST_REGION_PX = 64
"""Fewer pixels cannot fill a histogram of 59 bins."""
MOST_REGIONS = 24
LEAST_COVER = 0.1
"""A region takes the blocks that it covers this far, or at least its fullest one."""

_COLUMN, _ROW = (
    np.arange(px) * count // px for px, count in zip(SIZE, (COLUMNS, ROWS), strict=True)
)
_BLOCK_OF_PIXEL = _ROW[:, None] * COLUMNS + _COLUMN
_PX_A_BLOCK = _BLOCK_OF_PIXEL.size / (ROWS * COLUMNS)


class VibeProposer(Proposer):
    looks_per_s = EVERY_FRAME
    history_looks = 2

    def __init__(self, colours: bytes, radius: bytes) -> None:
        """`radius` holds the bounds of ViBe's radius, in grey levels, as a JSON list."""
        self._colours, self._radius_bounds = SmokeColours.from_bytes(colours), json.loads(radius)
        self._background: Background | None = None

    def restart(self) -> None:
        self._background = None

    def look(self, frame: Frame) -> Proposal | None:
        picture = frame.picture(*SIZE)
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        if self._background is None:
            self._background = Background(grey, self._radius_bounds)
            return None
        if (suspected := cleaned(self._background.foreground(grey))).any():
            suspected &= self._colours.holds_for(picture)
        blocks, features = described(suspected, grey)
        suspects = Suspects(round(frame.time_s, 3), blocks, features)
        return Proposal(suspects, blocks.astype(np.float32), suspected * np.uint8(255))


def described(suspected: Mask, grey: Image) -> tuple[Grid, Floats]:
    """The regions' blocks. Each has the texture of the box around the largest region in it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(suspected.view(np.uint8))
    blocks = np.zeros(ROWS * COLUMNS, bool)
    features = np.zeros((ROWS * COLUMNS, LBP_BINS + GLCM_VALUES), np.float16)
    for label in 1 + np.argsort(stats[1:, cv2.CC_STAT_AREA], kind="stable")[-MOST_REGIONS:]:
        x, y, width, height, area = stats[label]
        if area >= SMALLEST_REGION_PX and min(width, height) >= 3:
            box = np.s_[y : y + height, x : x + width]
            cover = np.bincount(_BLOCK_OF_PIXEL[box][labels[box] == label], minlength=len(blocks))
            own = cover >= min(LEAST_COVER * _PX_A_BLOCK, cover.max())
            blocks[own], features[own] = True, texture_of(grey[box])
    return blocks.reshape(ROWS, COLUMNS), features[blocks]
