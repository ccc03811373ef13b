"""Batches for the second look: views of stills with their labels and the teacher's opinion."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import Grid, Image
from detector.classifier import logistic
from detector.second_look import CELL_PX, SIZE
from detector.synthetic.smoke import log_uniform
from detector.training import augment
from detector.training.batches import PATCHWORK_SHARE, cell_targets, paste_side
from detector.training.stills import Lottery, Still

CROP, CROPS_A_BATCH = (256, 192), 24
WHOLE_PICTURES_A_BATCH = 8
WHOLE_FROM = 0.85
"""Training ends on whole pictures, since the network pools over all that it is shown."""
PLUME_SHARE = 0.15
TEACHERS_SAY = 0.4
"""Its weight where the label is silent."""


class Lessons:
    def __init__(self, stills: Sequence[Still], taught: Image, steps: int, seed: int) -> None:
        self._stills, self._taught, self._lottery = stills, taught, Lottery(stills)
        self._steps, self._seed = steps, seed

    def at(self, step: int) -> tuple[Image, tuple[Grid, Grid], tuple[Grid, Grid]]:
        """Pictures; smoke for each cell and the teacher's components for each block; weights."""
        rng = np.random.default_rng([self._seed, step])
        is_whole = step >= WHOLE_FROM * self._steps
        size, count = (SIZE, WHOLE_PICTURES_A_BATCH) if is_whole else (CROP, CROPS_A_BATCH)
        examples = zip(*(self._example(size, rng) for _ in range(count)), strict=True)
        pictures, smoke, weight, components, trust = (np.stack(part) for part in examples)
        return pictures, (smoke[..., None], components), (weight, trust)

    def _example(self, size: tuple[int, int], rng: Generator) -> list[Image]:
        example = self._view(size, rng)
        if rng.random() < PATCHWORK_SHARE:
            paste_side(self._view(size, rng), example, size[0] // (2 * CELL_PX), rng)
        example[0] = augment.random_quality(augment.random_light(example[0], rng), rng)
        return example

    def _view(self, size: tuple[int, int], rng: Generator) -> list[Image]:
        index = self._lottery.draw(rng)
        still = self._stills[index]
        share = log_uniform(rng, 0.6, 1.3) if size == SIZE else log_uniform(rng, 0.3, 1.1)
        view = augment.random_view(still, size, share, rng)
        picture, mask = view.of(still.picture), view.of(still.mask)
        taught = _sampled(self._taught[index], view, still)
        is_taught = bool(taught.any())
        trust = np.full(taught.shape[:2], is_taught, np.float32)
        if not still.has_smoke and rng.random() < PLUME_SHARE:
            picture, mask = augment.with_random_plume(picture, rng)
            trust *= cv2.resize(mask, trust.shape[::-1], interpolation=cv2.INTER_AREA) == 0
        smoke, weight = cell_targets(mask, still.rest_is_clear, CELL_PX)
        belief = logistic(taught[..., 0])
        is_silent = (weight == 0) & (still.has_smoke and is_taught)
        smoke, weight = np.where(is_silent, belief, smoke), weight + TEACHERS_SAY * is_silent
        components = _halved(taught[..., 1:])
        labels = smoke, weight, components, _halved(trust) == 1
        return [picture, *(part.astype(np.float32) for part in labels)]


def _sampled(taught: Image, view: augment.View, still: Still) -> Image:
    """The teacher's map at the middle of each of the view's cells."""
    columns, rows = (np.arange(CELL_PX / 2, side, CELL_PX) for side in view.size)
    points = np.stack([*np.meshgrid(columns, rows), np.ones((len(rows), len(columns)))], axis=-1)
    scale = np.divide(taught.shape[1::-1], still.mask.shape[::-1])
    places = (points @ view.matrix.T * scale - 0.5).astype(np.float32)
    planes = taught.astype(np.float32)
    return cv2.remap(
        planes, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
    )


def _halved(cells: Image) -> Image:
    return np.asarray(cells[::2, ::2] + cells[1::2, ::2] + cells[::2, 1::2] + cells[1::2, 1::2]) / 4
