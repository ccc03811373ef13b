"""Batches for stage one. Each is a function of the stills, the seed and its step."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from detector.blocks import BLOCK_PX, COLUMNS, ROWS, Grid, Image, block_means, with_neighbours
from detector.training import augment
from detector.training.stills import Still

BATCH_SIZE = 32
SMOKE_COVER = 0.35
FAINTEST_COVER = 0.06
CLEAR_COVER = 0.01
PLUME_SHARE = 0.25
PATCHWORK_SHARE = 0.3


class Example(NamedTuple):
    picture: Image
    target: Grid
    weight: Grid


def block_targets(mask: Image, rest_is_clear: bool) -> tuple[Grid, Grid]:
    """Which blocks are smoke, and each block's weight: zero where the label cannot say."""
    cover = block_means(mask) / 255
    # A distant plume fills no block, so its fullest blocks stand for it.
    smoke = cover >= np.clip(0.6 * cover.max(), FAINTEST_COVER, SMOKE_COVER)
    clear = (cover < CLEAR_COVER) & rest_is_clear
    # Outlines are coarse, and a small plume matters as much as one that fills the picture.
    clear_weight = np.where(with_neighbours(smoke), 0.3, 1)
    smoke_weight = np.clip(np.sqrt(60 / max(1, smoke.sum())), 0.7, 5)
    return smoke, smoke * smoke_weight + clear * clear_weight


class Batches:
    def __init__(self, stills: Sequence[Still], scenes: Sequence[str], seed: int) -> None:
        self._stills = stills
        self._seed = seed
        sizes = Counter(scenes)
        self._odds = np.cumsum([sizes[scene] ** -0.5 for scene in scenes])

    def at(self, step: int) -> tuple[Image, Grid, Grid]:
        """Pictures (n, height, width, 3) with targets (n, ROWS, COLUMNS, 1) and weights."""
        rng = np.random.default_rng([self._seed, step])
        examples = [self._example(rng) for _ in range(BATCH_SIZE)]
        pictures, targets, weights = (np.stack(part) for part in zip(*examples, strict=True))
        return pictures, targets[..., None].astype(np.float32), weights.astype(np.float32)

    def _example(self, rng: Generator) -> Example:
        example = self._view(rng)
        if rng.random() < PATCHWORK_SHARE:
            _paste_side(self._view(rng), example, rng)
        picture = augment.random_quality(augment.random_light(example.picture, rng), rng)
        return example._replace(picture=picture)

    def _view(self, rng: Generator) -> Example:
        still = self._stills[int(np.searchsorted(self._odds, rng.uniform(0, self._odds[-1])))]
        picture, mask = augment.random_view(still, rng)
        if not still.has_smoke and rng.random() < PLUME_SHARE:
            picture, mask = augment.with_random_plume(picture, rng)
        return Example(picture, *block_targets(mask, still.rest_is_clear))


def _paste_side(source: Example, onto: Example, rng: Generator) -> None:
    """Joins two scenes, so that the network judges a block and not the photograph's origin."""
    cut = int(rng.integers(4, COLUMNS - 3))
    left, right = (0, cut) if rng.random() < 0.5 else (cut, COLUMNS)
    pixels, blocks = np.s_[:, left * BLOCK_PX : right * BLOCK_PX], np.s_[:ROWS, left:right]
    onto.picture[pixels] = source.picture[pixels]
    onto.target[blocks] = source.target[blocks]
    onto.weight[blocks] = source.weight[blocks]
