"""The settings on which the papers are silent."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.kept import for_each
from benchmarks.papers.folds import JOBS, Folds, scored_clips
from benchmarks.papers.page import Page, percent, table
from detector.classifier import Classifier
from detector.methods import PAPER, VIBE
from detector.training import vibe
from detector.training.examples import Examples
from detector.training.paper import svm
from detector.weights import StageOne

PENALTIES, GAMMAS = (0.3, 1, 3, 10), (0.1, 0.3, 1, 3)
LEAVES = 1, 5, 20
RADIUS_BOUNDS = (3, 5), (4, 8), (4, 12), (8, 12), (8, 20), (20, 40)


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
            forest_table(),
            "## The bounds of ViBe's radius",
            """
            The share of blocks that stage one passes in the second half of 60 frames: inside the
            region of each smoke clip, and anywhere in each clear clip. The widest gap is taken.
            """,
            radius_table(),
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
    pool = Folds(VIBE).examples
    areas = ([leaf, _area(partial(vibe.fit, smallest_leaf=leaf), pool)] for leaf in LEAVES)
    return table(["Fewest examples in a leaf", "Area"], areas)


def radius_table() -> str:
    rows, key = scored_clips(), repr((RADIUS_BOUNDS, StageOne.load(VIBE))).encode()
    shares = np.array(for_each(rows, f"{JOBS}:suspect_shares", RADIUS_BOUNDS, key=key))
    is_smoke = np.array([row.label == "smoke" for row in rows])
    smoke, clear = (np.nanmean(shares[kind], axis=0) for kind in (is_smoke, ~is_smoke))
    return table(
        ["Grey levels", "Smoke", "Clear", "Gap"],
        (
            [f"{low} to {high}", *map(percent, (smoke[n], clear[n], smoke[n] - clear[n]))]
            for n, (low, high) in enumerate(RADIUS_BOUNDS)
        ),
    )


def _area(fit: Callable[[Examples], Classifier], pool: Examples) -> str:
    scores = np.zeros(len(pool.features))
    for fold in np.unique(pool.folds):
        own = pool.folds == fold
        scores[own] = fit(pool.without(fold)).score(pool.features[own])
    return f"{roc_auc_score(pool.is_smoke, scores):.3f}"
