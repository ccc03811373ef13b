"""75 values for a grey picture: 59 of uniform local binary patterns, and 16 of co-occurrence."""

import numpy as np

from detector.blocks import Image
from detector.classifier import Floats

LBP_BINS, GLCM_VALUES = 59, 16
RING = (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)
"""Rows and columns from a pixel, clockwise. The first gives a pattern's lowest bit."""
DIRECTIONS = (0, 1), (-1, 1), (-1, 0), (-1, -1)
"""0°, 45°, 90° and 135°."""
LEVELS = 16

_IS_UNIFORM = np.array([(p ^ (p >> 1 | (p & 1) << 7)).bit_count() <= 2 for p in range(256)])
_BINS = np.where(_IS_UNIFORM, np.cumsum(_IS_UNIFORM) - 1, LBP_BINS - 1).astype(np.uint8)
_I, _J = np.indices((LEVELS, LEVELS)).reshape(2, -1)


def texture_of(grey: Image) -> Floats:
    """Takes at least 3x3 pixels."""
    return np.concatenate([lbp_histogram(grey), glcm_values(grey)])


def lbp_bins(grey: Image) -> Image:
    """For all but the rim: the uniform patterns in rising order, and last all others."""
    height, width = grey.shape
    centre = grey[1:-1, 1:-1]
    patterns = np.zeros_like(centre)
    for bit, (y, x) in enumerate(RING):
        neighbour = grey[1 + y : height - 1 + y, 1 + x : width - 1 + x]
        patterns |= (neighbour >= centre) * np.uint8(1 << bit)
    return _BINS[patterns]


def lbp_histogram(grey: Image) -> Floats:
    bins = lbp_bins(grey).ravel()
    return np.bincount(bins, minlength=LBP_BINS) / len(bins)


def glcm_values(grey: Image) -> Floats:
    """Energy, entropy, correlation and contrast, each in the four directions."""
    levels = grey // (256 // LEVELS)
    shares = np.array([_co_occurrence(levels, *direction) for direction in DIRECTIONS])
    entropy = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
    i, j = (level - shares @ level[:, None] for level in (_I, _J))
    spread = np.sqrt((shares * i * i).sum(axis=1) * (shares * j * j).sum(axis=1))
    # One level alone is perfectly predictable.
    correlation = np.divide((shares * i * j).sum(axis=1), spread, np.ones(4), where=spread > 1e-9)
    return np.concatenate([(shares**2).sum(axis=1), entropy, correlation, shares @ (_I - _J) ** 2])


def _co_occurrence(levels: Image, y: int, x: int) -> Floats:
    height, width = levels.shape
    first = levels[-y:, max(0, -x) : width - max(0, x)]
    second = levels[: height + y, max(0, x) : width - max(0, -x)]
    return np.bincount((first * LEVELS + second).ravel(), minlength=LEVELS**2) / first.size
