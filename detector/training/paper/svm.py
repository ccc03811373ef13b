import numpy as np

from detector.methods.paper.hog import HOG_VALUES, HogSvm
from detector.training.examples import Examples
from detector.training.published import with_hard_negatives

PENALTY, GAMMA = 10.0, 1.0
"""Searched by scene, with `make experiment NAME=searches`. GAMMA is for mean squared distances."""
SPREAD = 32
"""Of all HOG values alike, in 255ths, so that the kernel stays a plain RBF."""
EXAMPLES_A_KIND = 600
"""Nearly each becomes a support vector, which every suspect block of every frame must meet."""


def fit(pool: Examples, penalty: float = PENALTY, gamma: float = GAMMA) -> HogSvm:
    mean, spread = np.zeros(HOG_VALUES, np.float32), np.array([SPREAD], np.float32)
    svm = HogSvm.untrained(mean, spread, gamma / HOG_VALUES, emphasis=np.ones(1, np.float32))
    return with_hard_negatives(
        lambda own: svm.fitted(own.features, own.is_smoke, penalty), pool, EXAMPLES_A_KIND
    )
