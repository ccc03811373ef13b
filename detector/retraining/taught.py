"""The blocks that a site's labels teach."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from detector.classifier import Classifier, Floats
from detector.retraining import MOST_PLACES
from detector.retraining.cases import Case, Labels
from detector.traces import Trace

BLOCKS_A_PLACE = 200
MOST_BLOCKS_A_KIND, MOST_BYTES_A_KIND = 1000, 1_000_000
"""However many labels there are, so that detection stays as fast."""
EVENTS_A_PLACE = 5
CONSIDERED_BLOCKS = 600


class Taught(NamedTuple):
    clear: Floats
    rendered: Floats
    """Smoke that was drawn in at the places of the false alarms."""
    smoke: Floats

    @classmethod
    def by(cls, labels: Labels, shipped: Classifier, block: Floats, seed: int) -> "Taught":
        """`block` is any one block's features, for their length and type."""
        rng = np.random.default_rng(seed)
        drilled = [case for case in labels.false_alarms if case.place in labels.drills]
        false_alarms = _by_place(drilled, lambda case: case.clear_trace(shipped))
        drills = [[labels.drills[place].taught.features] for place in false_alarms]
        kinds = false_alarms.values(), drills, _by_place(labels.smoke, Case.trace).values()
        most, nothing = min(MOST_BLOCKS_A_KIND, MOST_BYTES_A_KIND // block.nbytes), block[None][:0]
        shares = (fair_shares(list(places), shipped, most, rng) for places in kinds)
        return cls(*(np.concatenate([nothing, *own]) for own in shares))


def _by_place(cases: Sequence[Case], load: Callable[[Case], Trace]) -> dict[int, list[Floats]]:
    places: dict[int, list[Floats]] = defaultdict(list)
    for case in cases:
        has_room = case.place in places or len(places) < MOST_PLACES
        if has_room and len(places[case.place]) < EVENTS_A_PLACE:
            places[case.place].append(load(case).features)
    return places


def fair_shares(
    places: Sequence[Sequence[Floats]], shipped: Classifier, most: int, rng: Generator
) -> Iterator[Floats]:
    """Each place gets the same share, and so does each of its events, however long it lasted."""
    share = min(BLOCKS_A_PLACE, most // max(1, len(places)))
    for events in places:
        for features in filter(len, events):
            blocks = rng.permutation(features)[:CONSIDERED_BLOCKS]
            count = max(1, share // len(events))
            # A box holds more than its subject: these are the blocks that look most like smoke.
            likeliest = blocks[np.argsort(-shipped.score(blocks))][: max(count, len(blocks) // 2)]
            yield rng.permutation(likeliest)[:count]
