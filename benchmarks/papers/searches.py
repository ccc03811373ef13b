"""The settings on which the papers are silent."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.papers.folds import Folds
from benchmarks.papers.page import Page, table
from detector.classifier import Classifier
from detector.methods import PAPER, VIBE
from detector.training import vibe
from detector.training.examples import Examples
from detector.training.paper import svm

PENALTIES, GAMMAS = (0.3, 1, 3, 10), (0.1, 0.3, 1, 3)
LEAVES = 1, 5, 20
RADIUS_BOUNDS = [3, 5], [8, 20], [20, 40]


def run() -> Page:
    return Page(
        "The searches",
        [
            """
            Classifiers are scored by the area under the ROC curve of their examples, each fold's
            from a classifier that was fitted, hard negatives included, to the other folds.
            """,
            "## The SVM of `paper`",
            "Gamma is for the mean squared difference of HOG values, in units of 32/255.",
            svm_table(),
            "## The forest of `vibe`",
            "The rows are the bounds of ViBe's radius, in grey levels.",
            forest_table(),
        ],
    )


def svm_table() -> str:
    pool = Folds(PAPER).examples
    return table(
        ["C", *(f"Gamma {gamma}" for gamma in GAMMAS)],
        (
            [c, *(_area(partial(svm.fit, penalty=c, gamma=g), pool) for g in GAMMAS)]
            for c in PENALTIES
        ),
    )


def forest_table() -> str:
    lines = []
    for bounds in RADIUS_BOUNDS:
        pool = Folds(VIBE, {"radius.json": f"{bounds}\n".encode()}).examples
        areas = (_area(partial(vibe.fit, smallest_leaf=leaf), pool) for leaf in LEAVES)
        lines.append(["{} to {}".format(*bounds), *areas])
    return table(["Radius", *(f"Leaves of {leaf} or more" for leaf in LEAVES)], lines)


def _area(fit: Callable[[Examples], Classifier], pool: Examples) -> str:
    scores = np.zeros(len(pool.features))
    for fold in np.unique(pool.folds):
        own = pool.folds == fold
        scores[own] = fit(pool.without(fold)).score(pool.features[own])
    return f"{roc_auc_score(pool.is_smoke, scores):.3f}"
