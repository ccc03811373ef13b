"""A site's SVM: a function of the base examples, the site's labels and a seed.

It is an adaptive SVM: the shipped decision, plus corrections with a narrow kernel. Whatever is
unlike the site's labels is judged as before.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.optimize import Bounds, minimize

from detector.retraining import MOST_PLACES
from detector.retraining.cases import Case, Labels
from detector.svm import Floats, Svm
from detector.traces import Trace
from detector.training.examples import Examples

BLOCKS_A_PLACE = 200
MOST_BLOCKS_A_KIND = 1000
"""However many labels there are, so that detection stays as fast."""
EVENTS_A_PLACE = 5
CONSIDERED_BLOCKS = 600
ANCHORS = 800
"""The base examples of the other kind that are nearest to the labels. They hold their ground."""
CLEAR, SMOKE, SURE = -2.0, 1.8, 2.5
"""The decision values that labels ask for, and above which smoke can afford to lose some."""
PENALTY = 4


def fit_candidate(base: Examples, shipped: Svm, labels: Labels, gamma: float, seed: int) -> Svm:
    """The higher `gamma`, the less far a label reaches."""
    rng = np.random.default_rng(seed)
    drilled = [case for case in labels.false_alarms if case.place in labels.drills]
    false_alarms = _by_place(drilled, lambda case: case.clear_trace(shipped))
    drills = [[labels.drills[place].taught.features] for place in false_alarms]
    clear, rendered, smoke = (
        np.concatenate([base.features[:0], *_fair_shares(list(places), shipped, rng)])
        for places in (false_alarms.values(), drills, _by_place(labels.smoke, Case.trace).values())
    )
    # The subject counts in full here, since it is what tells one nuisance from all else.
    even, nothing = np.ones_like(shipped.mean), np.zeros(1, np.float32)
    local = replace(shipped, gamma=gamma / even.sum(), emphasis=even, intercept=nothing)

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


def _by_place(cases: Sequence[Case], load: Callable[[Case], Trace]) -> dict[int, list[Floats]]:
    places: dict[int, list[Floats]] = defaultdict(list)
    for case in cases:
        has_room = case.place in places or len(places) < MOST_PLACES
        if has_room and len(places[case.place]) < EVENTS_A_PLACE:
            places[case.place].append(load(case).features)
    return places


def _fair_shares(
    places: Sequence[Sequence[Floats]], shipped: Svm, rng: Generator
) -> Iterator[Floats]:
    """Each place gets the same share, and so does each of its events, however long it lasted."""
    share = min(BLOCKS_A_PLACE, MOST_BLOCKS_A_KIND // max(1, len(places)))
    for events in places:
        for features in events:
            blocks = rng.permutation(features)[:CONSIDERED_BLOCKS]
            count = max(1, share // len(events))
            # A box holds more than its subject: these are the blocks that look most like smoke.
            likeliest = blocks[np.argsort(-shipped.decide(blocks))][: max(count, len(blocks) // 2)]
            yield rng.permutation(likeliest)[:count]
