"""The block DNCNN's examples: patches cut from labelled stills, or read from folders."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from detector.blocks import Image, block_means
from detector.methods.paper import PATCH_PX, SIZE
from detector.methods.paper.change import as_blocks
from detector.training import augment
from detector.training.batches import CLEAR_COVER, PLUME_SHARE, SMOKE_COVER
from detector.training.stills import Still, read_image

BATCH_SIZE = 96
SMOKE_IN_A_BATCH = 32
SMOKE_A_STILL, CLEAR_A_STILL = 10, 14
RENDERED_A_STILL = 4


class Patches(NamedTuple):
    """Each is (n, PATCH_PX, PATCH_PX, 3), in RGB."""

    smoke: Image
    clear: Image

    @classmethod
    def of(cls, labelled: Iterable[tuple[Image, bool]]) -> "Patches":
        kinds: dict[bool, list[Image]] = {True: [], False: []}
        for patch, is_smoke in labelled:
            kinds[is_smoke].append(patch)
        return cls(np.array(kinds[True]), np.array(kinds[False]))

    def batch(self, seed: int, step: int) -> tuple[Image, NDArray[np.int32]]:
        """Patches in random light, some mirrored, and their classes: 0 for smoke."""
        rng = np.random.default_rng([seed, step])
        counts = SMOKE_IN_A_BATCH, BATCH_SIZE - SMOKE_IN_A_BATCH
        drawn = (rng.choice(kind, count) for kind, count in zip(self, counts, strict=True))
        patches = [
            augment.random_light(cv2.flip(patch, 1) if rng.random() < 0.5 else patch, rng)
            for patch in np.concatenate(list(drawn))
        ]
        return np.array(patches), np.repeat(np.arange(2, dtype=np.int32), counts)


def read_patch(path: Path) -> Image:
    return cv2.resize(read_image(path), (PATCH_PX, PATCH_PX), interpolation=cv2.INTER_AREA)


def cut_from(stills: Iterable[Still], seed: int) -> Iterator[tuple[Image, bool]]:
    """Patches, and whether each is smoke. Some clear stills also get a rendered plume."""
    rng = np.random.default_rng(seed)
    for still in stills:
        picture = augment.random_quality(cv2.resize(still.picture, SIZE), rng)
        cover = block_means(still.mask).ravel() / 255
        yield from _some(picture, 1.0 * (cover >= SMOKE_COVER), SMOKE_A_STILL, True, rng)
        if still.rest_is_clear:
            odds = (cover < CLEAR_COVER) * _likeness_to_smoke(picture)
            yield from _some(picture, odds, CLEAR_A_STILL, False, rng)
        if not still.has_smoke and rng.random() < PLUME_SHARE:
            smoky, mask = augment.with_random_plume(picture, rng)
            is_smoke = block_means(mask).ravel() / 255 >= SMOKE_COVER
            yield from _some(smoky, 1.0 * is_smoke, RENDERED_A_STILL, True, rng)


def _some(
    picture: Image, odds: NDArray[np.floating], most: int, is_smoke: bool, rng: Generator
) -> Iterator[tuple[Image, bool]]:
    if count := min(most, int(np.count_nonzero(odds))):
        chosen = rng.choice(len(odds), count, replace=False, p=odds / odds.sum())
        yield from ((patch, is_smoke) for patch in as_blocks(picture)[chosen])


def _likeness_to_smoke(picture: Image) -> NDArray[np.floating]:
    """Grey blocks are the hard negatives, and are drawn up to three times as often."""
    saturation = block_means(cv2.cvtColor(picture, cv2.COLOR_RGB2HSV)[..., 1]).ravel()
    return 1 + 2 * np.exp(-saturation.astype(float) / 40)
