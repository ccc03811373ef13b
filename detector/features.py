"""Picks the suspect blocks, and describes each for stage two.

Smoke changes a block softly, evenly and all the time. Solid things change it at their edges, and
in bursts.
"""

from functools import reduce

import cv2
import numpy as np

from detector.blocks import Grid, Image, block_means
from detector.methods.base import Suspects
from detector.vci import ChangeHistory, mean_of

SUSPECT_LOGIT = -1
LEAST_CHANGE = 0.1
"""Grey levels a look. Below it a block stands still, however much it looks like smoke."""
FLOOR = 0.05
"""Keeps the logarithms and ratios of nearly nothing from swinging."""

FEATURES = {
    "logit": "stage one's score",
    "logit_around": "its mean over 3x3 blocks",
    "level": "the VCI's mean",
    "spread": "its standard deviation, against the level",
    "roughness": "its gradient, against the level",
    "peak": "each pixel's largest change, against the level",
    "net": "the change that does not cancel out over time, against the level",
    "coarse": "the change that does not cancel out within the block, against the level",
    "steadiness": "the block's quietest look, against the level",
    "sharpness": "the last difference's gradient, against its size",
    "edges": "the picture's gradient",
    "level_for_edges": "the level, against that gradient",
}


def find_suspects(logits: Grid, vci: Image, history: ChangeHistory) -> Suspects:
    level = block_means(vci)
    blocks = (logits > SUSPECT_LOGIT) & (level > LEAST_CHANGE)
    if not blocks.any():
        return Suspects(blocks, np.empty((0, len(FEATURES)), np.float32))
    grids = _describe(logits, level, vci, history)
    return Suspects(blocks, np.stack([grids[name][blocks] for name in FEATURES], axis=1))


def _describe(logits: Grid, level: Grid, vci: Image, history: ChangeHistory) -> dict[str, Grid]:
    log_level, edges = _log(level), _log(_slope(history.grey), 0.2)
    changes = [block_means(change) for change in history.changes]
    drifts = [np.abs(block_means(difference)) for difference in history.differences]
    return {
        "logit": logits,
        "logit_around": cv2.blur(logits, (3, 3)),
        "level": log_level,
        "spread": np.sqrt(np.maximum(block_means(vci * vci) - level**2, 0)) / (level + FLOOR),
        "roughness": _log(_slope(vci), 0.02) - log_level,
        "peak": _log(block_means(reduce(np.maximum, history.changes))) - log_level,
        "net": block_means(np.abs(mean_of(history.differences))) / (level + FLOOR),
        "coarse": _log(np.mean(drifts, axis=0), 0.02) - log_level,
        "steadiness": _log(np.min(changes, axis=0)) - log_level,
        "sharpness": _log(_slope(history.differences[-1]), 0.02) - _log(changes[-1]),
        "edges": edges,
        "level_for_edges": log_level - edges,
    }


def _slope(image: Image) -> Grid:
    across, down = (cv2.Sobel(image, cv2.CV_32F, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1)))
    return block_means(cv2.magnitude(across, down))


def _log(grid: Grid, floor: float = FLOOR) -> Grid:
    return np.log(grid + floor)
