"""Fits the SVM to the suspect blocks of labelled clips."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.random import Generator

from detector.errors import InputError
from detector.evaluation.familiar import listing
from detector.evaluation.manifests import Row
from detector.features import FEATURES
from detector.isolation import isolated
from detector.progress import Track, silently
from detector.svm import Floats, Svm
from detector.training.examples import Examples
from detector.training.references import references_of
from detector.training.stagings import DECOY, FAR, HAZE, NEAR
from detector.training.takes import Take
from detector.weights import EXAMPLES, REFERENCES, SVM, TRAINING_CLIPS, Networks

BLOCKS_A_SCENE = {"real": 24, "slow": 6, "snapshots": 6, FAR: 20, NEAR: 4, HAZE: 4, DECOY: 4}
"""Each scene gets the same say, however long its footage. Distant smoke is the rarest on film."""
SMOKE_SCENE_SHARE = 1.5
"""Smoke scenes are few, so each gives more."""
LOGITS = [list(FEATURES).index(name) for name in ("logit", "onset", "second")]

Survey = Sequence[Sequence[Take]]
"""The takes of each row."""


def train_stage_two(
    rows: Sequence[Row],
    networks: Networks,
    held_out: Collection[str],
    seed: int,
    jobs: int,
    track: Track = silently,
) -> dict[str, bytes]:
    """Files by name. Scenes that are `held_out` only serve as references."""
    return files_of(rows, survey(rows, networks, seed, jobs, track), held_out, seed)


def files_of(
    rows: Sequence[Row], takes: Survey, held_out: Collection[str], seed: int
) -> dict[str, bytes]:
    examples = zip(rows, examples_of(rows, takes, seed), strict=True)
    base = Examples.joined([own for row, own in examples if row.group not in held_out])
    svm = base.fit()
    return {
        SVM: svm.to_bytes(),
        EXAMPLES: base.to_bytes(),
        REFERENCES: references_of(rows, [own[0] for own in takes], svm),
        TRAINING_CLIPS: listing([row for row in rows if row.group not in held_out]),
    }


def train_folds(
    rows: Sequence[Row], networks: Networks, jobs: int, track: Track = silently
) -> dict[int, Svm]:
    """For each fold, an SVM that has seen none of it."""
    folds = _folds(rows)
    examples = Examples.joined(examples_of(rows, survey(rows, networks, 0, jobs, track), 0))
    return {fold: examples.without(fold).fit() for fold in folds}


def survey(
    rows: Sequence[Row], networks: Networks, seed: int, jobs: int, track: Track = silently
) -> Survey:
    def takes(row: Row) -> list[Take]:
        return list(filter(None, isolated("detector.training.takes:takes_of", row, networks, seed)))

    with ThreadPoolExecutor(jobs) as pool:
        try:
            pending = [pool.submit(takes, row) for row in rows]
            return [future.result() for future in track(pending, "Reading clips")]
        finally:
            pool.shutdown(cancel_futures=True)


def examples_of(rows: Sequence[Row], takes: Survey, seed: int) -> list[Examples]:
    clips_in_scene = Counter(row.group for row in rows)

    def drawn(row: Row, take: Take, rng: Generator) -> Examples:
        share = (SMOKE_SCENE_SHARE if row.label == "smoke" else 1) / clips_in_scene[row.group]
        count = math.ceil(share * BLOCKS_A_SCENE[take.kind])
        chosen = _likeliest(take.labelled_trace.features, count, rng)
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


def _likeliest(blocks: Floats, count: int, rng: Generator) -> Floats:
    """Draws by the networks' scores: surer labels in smoke, harder examples in clear footage."""
    if len(blocks) <= count:
        return blocks
    odds = np.mean(1 / (1 + np.exp(-blocks[:, LOGITS].astype(float))), axis=1) ** 2
    return blocks[rng.choice(len(blocks), count, replace=False, p=odds / odds.sum())]
