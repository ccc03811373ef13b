"""A site's SVM: a function of the base examples, the site's labels and a seed.

It is an adaptive SVM: the shipped decision, plus corrections with a narrow kernel. Whatever is
unlike the site's labels is judged as before.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize

from detector.classifier import Floats
from detector.retraining.cases import Labels
from detector.retraining.taught import Taught
from detector.svm import Svm
from detector.training.examples import Examples

GAMMAS = 1.5, 3.0, 6.0
"""By attempt. The higher, the less far a label reaches."""
ANCHORS = 800
"""The base examples of the other kind that are nearest to the labels. They hold their ground."""
CLEAR, SMOKE, SURE = -2.0, 1.8, 2.5
"""The decision values that labels ask for, and above which smoke can afford to lose some."""
PENALTY = 4


def adapted_svm(base: Examples, shipped: Svm, labels: Labels, attempt: int, seed: int) -> Svm:
    clear, rendered, smoke = Taught.by(labels, shipped, base.features[0], seed)
    # The subject counts in full here, since it is what tells one nuisance from all else.
    even, nothing = np.ones_like(shipped.mean), np.zeros(1, np.float32)
    local = replace(shipped, gamma=GAMMAS[attempt] / even.sum(), emphasis=even, intercept=nothing)

    def correction(moved: Floats, goal: float, held: list[Floats], known: Floats) -> Svm | None:
        """Takes `moved` to the goal. The rest may not go that way, beyond their own margin."""
        sign = np.sign(goal)
        if not len(moved := moved[sign * shipped.decide(moved) < sign * goal]):
            return None
        nearest = known[np.argsort(-local.at(moved).kernel(known).sum(axis=1))[:ANCHORS]]
        features = np.concatenate([moved, *held, nearest])
        now, is_moved = shipped.decide(features), np.arange(len(features)) < len(moved)
        wanted = np.where(is_moved, goal, now.clip(CLEAR, SURE))
        weights = _solve(
            local.at(features).kernel(features), np.where(is_moved, sign, -sign), wanted - now
        )
        return replace(local.at(features[weights != 0]), weights=weights[weights != 0])

    return replace(
        shipped,
        quieter=correction(clear, CLEAR, [rendered, smoke], base.features[base.is_smoke]),
        keener=correction(
            np.concatenate([smoke, rendered]), SMOKE, [clear], base.features[~base.is_smoke]
        ),
    )


def _solve(kernel: Floats, signs: Floats, shortfalls: Floats) -> Floats:
    """The dual of a hinge loss in which each example has a margin of its own."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        moved = kernel @ weights.astype(np.float32)
        return float(weights @ (moved / 2 - shortfalls)), moved - shortfalls

    bounds = Bounds(np.minimum(0, signs * PENALTY), np.maximum(0, signs * PENALTY))
    best = minimize(loss, np.zeros(len(signs)), jac=True, bounds=bounds, options={"maxiter": 200})
    return np.asarray(best.x, np.float32)
