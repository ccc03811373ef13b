"""A site's forest: the shipped one, and two small ones that tell the site's blocks apart."""

from dataclasses import replace

import numpy as np

from detector.classifier import Floats
from detector.forest import Forest
from detector.retraining.cases import Labels
from detector.retraining.taught import Taught
from detector.training.examples import Examples
from detector.training.vibe import forest_of

TREES = 30
FEWEST_VOTES = 0.1, 0.3, 0.5
"""By attempt: the share of a correction's trees at which it begins to count."""
FULL_WITHIN = 0.25


def adapted_forest(
    base: Examples, shipped: Forest, labels: Labels, attempt: int, seed: int
) -> Forest:
    clear, rendered, smoke = Taught.by(labels, shipped, base.features[0], seed)

    def correction(moved: Floats, *held: Floats) -> Forest | None:
        if not len(moved):
            return None
        others = Examples.of(np.concatenate([base.features, *held]), False)
        votes = forest_of(Examples.joined([Examples.of(moved, True), others]), 1, TREES)
        return replace(votes, smoke_share=(votes.smoke_share - FEWEST_VOTES[attempt]) / FULL_WITHIN)

    quieter, keener = correction(clear, rendered, smoke), correction(smoke, clear)
    return replace(shipped, quieter=quieter, keener=keener)
