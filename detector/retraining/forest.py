"""A site's forest: the shipped trees, with the site's blocks added to the leaves they reach."""

import numpy as np

from detector.forest import Forest
from detector.methods.vibe.texture import GLCM_VALUES, LBP_BINS
from detector.retraining.cases import Labels
from detector.retraining.taught import Taught

WEIGHTS = 1.0, 0.2, 0.04
"""By attempt: what a site's block counts against one of the shipped examples."""


def adapted_forest(shipped: Forest, labels: Labels, attempt: int, seed: int) -> Forest:
    block = np.zeros(LBP_BINS + GLCM_VALUES, np.float16)
    clear, rendered, smoke = Taught.by(labels, shipped, block, seed)
    return shipped.taught(np.concatenate([smoke, rendered]), clear, WEIGHTS[attempt])
