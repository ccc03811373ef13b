"""Fits the SVM to the suspect blocks of labelled clips."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sklearn.svm import SVC

from detector.errors import InputError
from detector.evaluation.manifests import Row
from detector.features import FEATURES
from detector.isolation import isolated
from detector.progress import Track, silently
from detector.svm import Floats, Svm, standardised

PENALTY = 1
GAMMA = 1
"""For squared distances that are averaged over the features."""
BLOCKS_A_SCENE = {"smoke": 120, "none": 60}
"""Each scene gets the same say, however long its footage."""


def train_stage_two(
    rows: Sequence[Row], network: bytes, seed: int, jobs: int, track: Track = silently
) -> bytes:
    return fit_svm(rows, _examples(rows, network, seed, jobs, track)).to_bytes()


def train_folds(
    rows: Sequence[Row], network: bytes, jobs: int, track: Track = silently
) -> dict[int, bytes]:
    """For each fold, an SVM that has seen none of it."""
    folds = _folds(rows)
    examples = _examples(rows, network, 0, jobs, track)
    svms = {}
    for fold in folds:
        others = [index for index, row in enumerate(rows) if row.fold != fold]
        svms[fold] = fit_svm([rows[i] for i in others], [examples[i] for i in others]).to_bytes()
    return svms


def fit_svm(rows: Sequence[Row], examples: Sequence[Floats]) -> Svm:
    features = np.concatenate(examples)
    is_smoke = np.repeat([row.label == "smoke" for row in rows], [len(e) for e in examples])
    if is_smoke.all() or not is_smoke.any():
        raise InputError("Stage two needs suspect blocks from both smoke clips and clear clips.")
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
    gamma = np.array(GAMMA / len(FEATURES))
    fitted = SVC(C=PENALTY, gamma=float(gamma), class_weight="balanced")
    fitted.fit(standardised(features, mean, spread), is_smoke)
    learnt = gamma, fitted.support_vectors_, fitted.dual_coef_[0], fitted.intercept_
    return Svm(mean, spread, *(array.astype(np.float32) for array in learnt))


def _folds(rows: Sequence[Row]) -> list[int]:
    fold_of_scene: dict[str, int] = {}
    for row in rows:
        if row.fold is None:
            raise InputError(f"{row.file} has no fold.")
        if fold_of_scene.setdefault(row.group, row.fold) != row.fold:
            raise InputError(f"The scene {row.group} lies in more than one fold.")
    return sorted(set(fold_of_scene.values()))


def _examples(
    rows: Sequence[Row], network: bytes, seed: int, jobs: int, track: Track
) -> list[Floats]:
    clips_in_scene = Counter(row.group for row in rows)

    def sample(index: int, row: Row) -> Floats:
        looks = isolated("detector.training.traces:teaching_blocks", row, network)
        nothing = np.empty((0, len(FEATURES)), np.float32)
        blocks = np.concatenate([nothing, *(look for look in looks if look is not None)])
        count = -(-BLOCKS_A_SCENE[row.label] // clips_in_scene[row.group])
        return _likeliest(blocks, count, np.random.default_rng([seed, index]))

    with ThreadPoolExecutor(jobs) as pool:
        try:
            pending = [pool.submit(sample, index, row) for index, row in enumerate(rows)]
            return [future.result() for future in track(pending, "Reading clips")]
        finally:
            pool.shutdown(cancel_futures=True)


def _likeliest(blocks: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Draws by stage one's score: surer labels in smoke clips, harder examples in clear ones."""
    if len(blocks) <= count:
        return blocks
    odds = 1 / (1 + np.exp(-blocks[:, list(FEATURES).index("logit")].astype(float)))
    return blocks[rng.choice(len(blocks), count, replace=False, p=odds / odds.sum())]
