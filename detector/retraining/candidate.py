"""A site's SVM: a function of the base examples, the site's labels and a seed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from detector.retraining import MOST_PLACES
from detector.retraining.cases import Case, Labels
from detector.svm import Floats, Svm
from detector.training.examples import Examples

BLOCKS_A_PLACE = 60
MOST_BLOCKS_A_KIND = 500
"""However many labels there are, so that detection stays as fast."""
EVENTS_A_PLACE = 5
CONSIDERED_BLOCKS = 300


def fit_candidate(base: Examples, shipped: Svm, labels: Labels, say: float, seed: int) -> Svm:
    """`say` is the weight of one of the site's blocks against one of the base."""
    rng = np.random.default_rng(seed)
    drilled = [case for case in labels.false_alarms if case.place in labels.drills]
    clear = _by_place(drilled)
    drills = [[labels.drills[place].taught.features] for place in clear]
    smoke = list(_by_place(labels.smoke).values())
    own = [
        Examples.of(blocks, is_smoke, say)
        for places, is_smoke in ((list(clear.values()), False), (drills, True), (smoke, True))
        for blocks in _fair_shares(places, shipped, rng)
    ]
    return Examples.joined([base, *own]).fit(scaled_like=shipped)


def _by_place(cases: Sequence[Case]) -> dict[int, list[Floats]]:
    places: dict[int, list[Floats]] = defaultdict(list)
    for case in cases:
        has_room = case.place in places or len(places) < MOST_PLACES
        if has_room and len(places[case.place]) < EVENTS_A_PLACE:
            places[case.place].append(case.load().features)
    return places


def _fair_shares(
    places: Sequence[Sequence[Floats]], shipped: Svm, rng: Generator
) -> Iterator[Floats]:
    """Each place gets the same share, and so does each of its events, however long it lasted."""
    share = min(BLOCKS_A_PLACE, MOST_BLOCKS_A_KIND // max(1, len(places)))
    for events in places:
        for features in events:
            blocks = rng.permutation(features)[:CONSIDERED_BLOCKS]
            count = -(-share // len(events))
            # A box holds more than its subject: these are the blocks that look most like smoke.
            likeliest = blocks[np.argsort(-shipped.decide(blocks))][: max(count, len(blocks) // 2)]
            yield rng.permutation(likeliest)[:count]
