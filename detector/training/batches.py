"""Labelled views of stills. Each batch is a function of the stills, the seed and its step."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import BLOCK_PX, HEIGHT_PX, WIDTH_PX, Grid, Image, with_neighbours
from detector.training import augment
from detector.training.stills import Lottery, Still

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


def cell_targets(mask: Image, rest_is_clear: bool, cell_px: int) -> tuple[Grid, Grid]:
    """Which cells are smoke, and each cell's weight: zero where the label cannot say."""
    cover = cv2.resize(mask, None, None, 1 / cell_px, 1 / cell_px, cv2.INTER_AREA) / 255
    # A distant plume fills no cell, so its fullest cells stand for it.
    smoke = cover >= np.clip(0.6 * cover.max(), FAINTEST_COVER, SMOKE_COVER)
    clear = (cover < CLEAR_COVER) & rest_is_clear
    # Outlines are coarse, and a small plume matters as much as one that fills the picture.
    clear_weight = np.where(with_neighbours(smoke), 0.3, 1)
    smoke_weight = np.clip(np.sqrt(cover.size / 3 / max(1, smoke.sum())), 0.7, 5)
    return smoke, smoke * smoke_weight + clear * clear_weight


def stacked(examples: Sequence[Example]) -> tuple[Image, Grid, Grid]:
    """Pictures (n, height, width, channels) with targets (n, rows, columns, 1) and weights."""
    pictures, targets, weights = (np.stack(part) for part in zip(*examples, strict=True))
    return pictures, targets[..., None].astype(np.float32), weights.astype(np.float32)


def paste_side(source: Sequence[Image], onto: Sequence[Image], cuts: int, rng: Generator) -> None:
    """Joins two scenes, so that a network judges a place and not the photograph's origin.

    The arrays of each may be of any fineness, so long as `cuts` divides their widths.
    """
    cut = int(rng.integers(cuts // 4 + 1, cuts - cuts // 4))
    left, right = (0, cut) if rng.random() < 0.5 else (cut, cuts)
    for theirs, ours in zip(source, onto, strict=True):
        step = ours.shape[1] // cuts
        ours[:, left * step : right * step] = theirs[:, left * step : right * step]


class Batches:
    """For the block DNCNN."""

    def __init__(self, stills: Sequence[Still], seed: int) -> None:
        self._stills, self._lottery, self._seed = stills, Lottery(stills), seed

    def at(self, step: int) -> tuple[Image, Grid, Grid]:
        rng = np.random.default_rng([self._seed, step])
        return stacked([self._example(rng) for _ in range(BATCH_SIZE)])

    def _example(self, rng: Generator) -> Example:
        example = self._view(rng)
        if rng.random() < PATCHWORK_SHARE:
            paste_side(self._view(rng), example, WIDTH_PX // BLOCK_PX, rng)
        picture = augment.random_quality(augment.random_light(example.picture, rng), rng)
        return example._replace(picture=picture)

    def _view(self, rng: Generator) -> Example:
        still = self._stills[self._lottery.draw(rng)]
        view = augment.random_view(
            still, (WIDTH_PX, HEIGHT_PX), min(1, rng.uniform(0.4, 1.15)), rng
        )
        picture, mask = view.of(still.picture), view.of(still.mask)
        if not still.has_smoke and rng.random() < PLUME_SHARE:
            picture, mask = augment.with_random_plume(picture, rng)
        return Example(picture, *cell_targets(mask, still.rest_is_clear, BLOCK_PX))
