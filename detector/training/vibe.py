"""Fits the `vibe` detector's colour bounds to stills, and its forest to regions of clips."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from detector.blocks import Image
from detector.errors import InputError
from detector.forest import Forest
from detector.methods.vibe.colour import SmokeColours, lightness_and_chroma
from detector.training.examples import Examples
from detector.training.published import with_hard_negatives
from detector.training.stills import Still

LEFT_OUT = 0.05
"""The share of smoke pixels that the bounds on lightness leave out, and so does that on chroma."""
PIXELS_A_STILL = 200
TREES, SMALLEST_LEAF = 100, 20
EXAMPLES_A_KIND = 3000


def smoke_pixels(stills: Iterable[Still]) -> Iterable[Image]:
    return (still.picture[still.mask > 127] for still in stills if still.has_smoke)


def fit_colours(smoke: Iterable[Image], seed: int) -> SmokeColours:
    """Takes the (n, 3) smoke pixels of each picture. Each picture has the same say."""
    rng = np.random.default_rng(seed)
    if not (drawn := [rng.choice(pixels, PIXELS_A_STILL) for pixels in smoke if len(pixels)]):
        raise InputError("No still has smoke inside its mask.")
    lightness, chroma = lightness_and_chroma(np.array(drawn))
    bounds = (
        *np.quantile(lightness, [LEFT_OUT / 2, 1 - LEFT_OUT / 2]),
        np.quantile(chroma, 1 - LEFT_OUT),
    )
    return SmokeColours(*(round(float(bound), 1) for bound in bounds))


def fit(pool: Examples, smallest_leaf: int = SMALLEST_LEAF) -> Forest:
    return with_hard_negatives(
        partial(forest_of, smallest_leaf=smallest_leaf), pool, EXAMPLES_A_KIND
    )


def forest_of(examples: Examples, smallest_leaf: int, trees: int = TREES) -> Forest:
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(trees, min_samples_leaf=smallest_leaf, random_state=0)
    return Forest.of(forest.fit(examples.features.astype(np.float32), examples.is_smoke))
