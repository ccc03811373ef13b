"""Describes each suspect block for stage two.

Smoke changes a block softly, evenly and all the time, and takes its edges away. Solid things
change it at their edges, and in bursts.
"""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from detector.blocks import Grid, Image, block_means
from detector.classifier import Floats
from detector.second_look import EMBEDDING
from detector.vci import ChangeHistory, difference_of

FLOOR = 0.05
"""Keeps the logarithms and ratios of nearly nothing from swinging."""


def _scores_of(name: str, network: str) -> dict[str, str]:
    return {
        name: f"{network}'s logit",
        f"{name}_around": "its mean over 3x3 blocks",
        f"{name}_peak": "its highest value among them",
        f"{name}_picture": "the value that a fifth of the picture exceeds, as under cloud or fog",
    }


DNCNN = _scores_of("logit", "the DNCNN")
ONSET = _scores_of("onset", "the onset network") | {
    "slow_level": "the change since the onset network's earlier picture",
    "lost_edges": "the picture's gradient, against that picture's",
}
VCI = {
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
    "level_for_picture": "the level, against the whole picture's median",
}
SECOND_LOOK = _scores_of("second", "the second look")
SUBJECT = {f"subject_{n}": "what the second look takes the block for" for n in range(EMBEDDING)}
FEATURES = DNCNN | ONSET | VCI | SECOND_LOOK | SUBJECT


class Clues(NamedTuple):
    logits: Grid
    onset_logits: Grid
    opinion: Grid
    """The second look's."""
    vci: Image
    history: ChangeHistory
    earlier_grey: Image


def describe(clues: Clues, blocks: Grid) -> Floats:
    """(true blocks, FEATURES), the blocks in reading order."""
    if not blocks.any():
        return np.empty((0, len(FEATURES)), np.float32)
    grids = _of_change(clues.vci, clues.history)
    grids |= _of_slow_change(clues.history.grey, clues.earlier_grey, grids["edges"])
    networks = {"logit": clues.logits, "onset": clues.onset_logits, "second": clues.opinion[..., 0]}
    for name, logits in networks.items():
        grids[name], grids[f"{name}_around"] = logits, cv2.blur(logits, (3, 3))
        grids[f"{name}_peak"] = cv2.dilate(logits, np.ones((3, 3), np.uint8))
        grids[f"{name}_picture"] = np.full_like(logits, np.sort(logits, None)[-logits.size // 5])
    named = np.array([grids[name] for name in FEATURES if name not in SUBJECT])
    return np.hstack([named[:, blocks].T, clues.opinion[blocks, 1:]])


def _of_change(vci: Image, history: ChangeHistory) -> dict[str, Grid]:
    level = block_means(vci)
    log_level, edges = _log(level), _edges(history.grey)
    differences, changes, block_differences, block_changes = zip(*history.steps, strict=True)
    return {
        "level": log_level,
        "spread": np.sqrt(np.maximum(block_means(vci * vci) - level**2, 0)) / (level + FLOOR),
        "roughness": _log(_slope(vci), 0.02) - log_level,
        "peak": _log(block_means(reduce(np.maximum, changes))) - log_level,
        "net": block_means(np.abs(history.drift)) / len(changes) / (level + FLOOR),
        "coarse": _log(np.abs(block_differences).mean(axis=0), 0.02) - log_level,
        "steadiness": _log(reduce(np.minimum, block_changes)) - log_level,
        "sharpness": _log(_slope(differences[-1]), 0.02) - _log(block_changes[-1]),
        "edges": edges,
        "level_for_edges": log_level - edges,
        "level_for_picture": log_level - np.median(log_level),
    }


def _of_slow_change(grey: Image, earlier: Image, edges: Grid) -> dict[str, Grid]:
    change = np.abs(difference_of(earlier, grey))
    return {"slow_level": _log(block_means(change), 0.5), "lost_edges": _edges(earlier) - edges}


def _edges(grey: Image) -> Grid:
    return _log(_slope(grey), 0.2)


def _slope(image: Image) -> Grid:
    across, down = (cv2.Sobel(image, cv2.CV_32F, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1)))
    return block_means(cv2.magnitude(across, down))


def _log(grid: Grid, floor: float = FLOOR) -> Grid:
    return np.log(grid + floor)
