"""Fits a detector's classifier to the suspect blocks of labelled clips."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.random import Generator

from detector.classifier import Classifier
from detector.errors import InputError
from detector.evaluation.familiar import listing
from detector.evaluation.manifests import Row
from detector.isolation import isolated
from detector.methods import PAPER
from detector.progress import Track, silently
from detector.sensitivity import ALARM_SCORES
from detector.training.examples import Examples
from detector.training.recipes import RECIPES, Recipe
from detector.training.references import references_of
from detector.training.takes import Take
from detector.weights import CLASSIFIER, EXAMPLES, REFERENCES, TRAINING_CLIPS, StageOne

SMOKE_SCENE_SHARE = 1.5
"""Smoke scenes are few, so each gives more."""

Survey = Sequence[Sequence[Take]]
"""The takes of each row."""


def train_stage_two(
    rows: Sequence[Row],
    stage_one: StageOne,
    held_out: Collection[str],
    seed: int,
    jobs: int,
    track: Track = silently,
) -> dict[str, bytes]:
    """Files by name. Scenes that are `held_out` only serve as references."""
    return files_of(
        stage_one.detector, rows, survey(rows, stage_one, seed, jobs, track), held_out, seed
    )


def files_of(
    detector: str, rows: Sequence[Row], takes: Survey, held_out: Collection[str], seed: int
) -> dict[str, bytes]:
    recipe, scores = RECIPES[detector], ALARM_SCORES[detector].values()
    examples = zip(rows, examples_of(recipe, rows, takes, seed), strict=True)
    base = Examples.joined([own for row, own in examples if row.group not in held_out])
    classifier = recipe.fit(base)
    # Those of `paper` are too large to keep twice: most are among its support vectors.
    return ({EXAMPLES: base.to_bytes()} if detector != PAPER else {}) | {
        CLASSIFIER[detector]: classifier.to_bytes(),
        REFERENCES: references_of(rows, [own[0] for own in takes], classifier, scores),
        TRAINING_CLIPS: listing([row for row in rows if row.group not in held_out]),
    }


def train_folds(
    rows: Sequence[Row], stage_one: StageOne, jobs: int, track: Track = silently
) -> dict[int, Classifier]:
    """For each fold, a classifier that has seen none of it."""
    folds, recipe = _folds(rows), RECIPES[stage_one.detector]
    takes = survey(rows, stage_one, 0, jobs, track)
    examples = Examples.joined(examples_of(recipe, rows, takes, 0))
    return {fold: recipe.fit(examples.without(fold)) for fold in folds}


def survey(
    rows: Sequence[Row], stage_one: StageOne, seed: int, jobs: int, track: Track = silently
) -> Survey:
    def takes(row: Row) -> list[Take]:
        return list(
            filter(None, isolated("detector.training.recipes:takes_of", row, stage_one, seed))
        )

    with ThreadPoolExecutor(jobs) as pool:
        try:
            pending = [pool.submit(takes, row) for row in rows]
            return [future.result() for future in track(pending, "Reading clips")]
        finally:
            pool.shutdown(cancel_futures=True)


def examples_of(recipe: Recipe, rows: Sequence[Row], takes: Survey, seed: int) -> list[Examples]:
    clips_in_scene = Counter(row.group for row in rows)

    def drawn(row: Row, take: Take, rng: Generator) -> Examples:
        share = (SMOKE_SCENE_SHARE if row.label == "smoke" else 1) / clips_in_scene[row.group]
        count = math.ceil(share * recipe.blocks_a_scene[take.kind])
        chosen = recipe.draw(take.labelled_trace.features, count, rng)
        return Examples.of(chosen, take.is_smoke, fold=row.fold)

    generators = (np.random.default_rng([seed, index]) for index in range(len(rows)))
    return [
        Examples.joined([drawn(row, take, rng) for take in own])
        for row, own, rng in zip(rows, takes, generators, strict=True)
    ]


def _folds(rows: Sequence[Row]) -> list[int]:
    fold_of_scene: dict[str, int] = {}
    for row in rows:
        if row.fold is None:
            raise InputError(f"{row.file} has no fold.")
        if fold_of_scene.setdefault(row.group, row.fold) != row.fold:
            raise InputError(f"The scene {row.group} lies in more than one fold.")
    return sorted(set(fold_of_scene.values()))
