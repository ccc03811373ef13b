"""The second paper's table 1."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.kept import corpus_folder
from benchmarks.papers.page import Page, figure, percent, table
from detector.classifier import Floats
from detector.evaluation.manifests import Row, read_manifest
from detector.methods.vibe.texture import LBP_BINS, texture_of
from detector.training.examples import Examples
from detector.training.stills import load_still
from detector.training.vibe import TREES

PATCH_PX, PATCHES_A_KIND = 100, 400
SMOKE_COVER = 0.7
FEATURES = {"LBP": np.s_[:LBP_BINS], "GLCM": np.s_[LBP_BINS:], "Both": np.s_[:]}
CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "SVM": lambda: make_pipeline(StandardScaler(), SVC()),
    "forest": lambda: RandomForestClassifier(TREES, random_state=0),
}
MEASURES = {
    "Accuracy": metrics.accuracy_score,
    "Precision": metrics.precision_score,
    "Recall": metrics.recall_score,
    "F1": metrics.f1_score,
}


def run() -> Page:
    truth, results = patches().is_smoke, {}
    for features, columns in FEATURES.items():
        for name, build in CLASSIFIERS.items():
            said = _out_of_fold(build, columns)
            results[f"{features}, {name}"] = [measure(truth, said) for measure in MEASURES.values()]
    axes = (plot := figure()).subplots()
    for number, (name, own) in enumerate(results.items()):
        axes.bar(np.arange(len(MEASURES)) + 0.14 * number - 0.35, own, 0.13, label=name)
    axes.set(xticks=range(len(MEASURES)), xticklabels=list(MEASURES), ylim=(0, 1))
    plot.legend(loc="outside lower center", ncols=3)
    method = f"""
        {PATCHES_A_KIND} patches of smoke and {PATCHES_A_KIND} clear ones, {PATCH_PX} pixels square, each from another still. The paper splits its
        patches into random halves. Here each fold is judged by a classifier that was fitted to the others, which keeps
        scenes apart. Both classifiers have scikit-learn's default settings.
        """
    lines = ([name, *map(percent, own)] for name, own in results.items())
    return Page("Texture features and classifiers", [method, table(["", *MEASURES], lines)], plot)


def forest_accuracy(share: float) -> float:
    return float(
        np.mean(_out_of_fold(CLASSIFIERS["forest"], np.s_[:], share) == patches().is_smoke)
    )


@cache
def patches() -> Examples:
    rows, rng = read_manifest(corpus_folder() / "stills.jsonl"), np.random.default_rng(0)
    rows = [rows[number] for number in rng.permutation(len(rows))]
    smoky, clear = [row for row in rows if row.mask], [row for row in rows if row.label == "none"]
    both = (islice(_patches_of(kind, rng), PATCHES_A_KIND) for kind in (smoky, clear))
    pairs = zip(*both, strict=True)
    return Examples.joined([example for pair in pairs for example in pair])


def _patches_of(rows: list[Row], rng: Generator) -> Iterator[Examples]:
    for row in rows:
        still = load_still(row)
        cover = cv2.blur(still.mask, (PATCH_PX, PATCH_PX), anchor=(0, 0))[:-PATCH_PX, :-PATCH_PX]
        if len(corners := np.argwhere(cover >= 255 * SMOKE_COVER * still.has_smoke)):
            top, left = rng.choice(corners)
            patch = still.picture[top : top + PATCH_PX, left : left + PATCH_PX]
            texture = texture_of(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY))
            yield Examples.of(texture[None], still.has_smoke, row.fold)


def _out_of_fold(build: Callable[[], Any], columns: slice, share: float = 1) -> Floats:
    pool = patches()
    said = np.zeros_like(pool.is_smoke)
    for fold in np.unique(pool.folds):
        others, own = pool.without(fold), pool.folds == fold
        count = round(share * len(others.features))
        fitted = build().fit(others.features[:count, columns], others.is_smoke[:count])
        said[own] = fitted.predict(pool.features[own, columns])
    return said
