"""How each detector's classifier is made from clips."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from detector.classifier import Classifier, Floats, logistic
from detector.evaluation.manifests import Row
from detector.features import FEATURES
from detector.methods import PAPER, TUNED, VIBE
from detector.methods.base import Proposer
from detector.methods.registry import proposer_of
from detector.training import published, vibe
from detector.training.examples import Examples
from detector.training.paper import svm
from detector.training.stagings import DECOY, FAR, HAZE, NEAR
from detector.training.takes import Take, takes_by
from detector.weights import StageOne

LOGITS = [list(FEATURES).index(name) for name in ("logit", "onset", "second")]


class Recipe(NamedTuple):
    takes_by: Callable[[Proposer, Row, int], Iterator[Take | None]]
    blocks_a_scene: dict[str, int]
    """By the kind of take. Each scene gets the same say, however long its footage."""
    draw: Callable[[Floats, int, Generator], Floats]
    fit: Callable[[Examples], Classifier]


def takes_of(row: Row, stage_one: StageOne, seed: int) -> Iterator[Take | None]:
    return RECIPES[stage_one.detector].takes_by(proposer_of(stage_one), row, seed)


def _likeliest(blocks: Floats, count: int, rng: Generator) -> Floats:
    """Draws by the networks' scores: surer labels in smoke, harder examples in clear footage."""
    if len(blocks) <= count:
        return blocks
    odds = np.mean(logistic(blocks[:, LOGITS].astype(float)), axis=1) ** 2
    return blocks[rng.choice(len(blocks), count, replace=False, p=odds / odds.sum())]


RECIPES = {
    # Distant smoke is the rarest on film.
    TUNED: Recipe(
        takes_by,
        {"real": 24, "slow": 6, "snapshots": 6, FAR: 20, NEAR: 4, HAZE: 4, DECOY: 4},
        _likeliest,
        Examples.fit,
    ),
    PAPER: Recipe(
        partial(published.takes_by, published.in_bursts), {"real": 100}, published.draw, svm.fit
    ),
    VIBE: Recipe(
        partial(published.takes_by, published.throughout), {"real": 200}, published.draw, vibe.fit
    ),
}
