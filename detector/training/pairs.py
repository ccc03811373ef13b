"""Pairs of pictures of one view for the onset network: in some, smoke has appeared between them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import Grid, Image, with_neighbours
from detector.onset import CELL_PX, paired
from detector.synthetic.nuisances import NUISANCES
from detector.synthetic.smoke import log_uniform, random_haze, random_plume, visible
from detector.training import augment
from detector.training.batches import Example, cell_targets, stacked
from detector.training.overlap import other_times
from detector.training.stills import Lottery, Still

BATCH_SIZE, ECHO_STEPS = 32, 40
SIZE = 192, 192
REAL_SHARE = 0.35
"""Of pairs: two photographs that were taken at different times, and not one disturbed."""
PLUME_SHARE, HAZE_SHARE = 0.45, 0.06
FAINTEST_CONTRAST, FAINTEST_LOST_DETAIL = 7, 1


class Pairs:
    def __init__(self, stills: Sequence[Still], seed: int) -> None:
        self._seed, self._fresh = seed, lru_cache(2 * ECHO_STEPS + 2)(self._half_batch)
        self._stills, self._lottery = stills, Lottery(stills)
        self._others = other_times(stills)
        self._repeated = [i for i, s in enumerate(stills) if self._others[i] and s.rest_is_clear]
        self._repeated_lottery = Lottery([stills[index] for index in self._repeated])

    def at(self, step: int) -> tuple[Image, Grid, Grid]:
        """Half of it is new. The rest is mirrored from an earlier batch, which costs nothing."""
        fresh, echo = self._fresh(step + ECHO_STEPS), self._fresh(step)
        return stacked(fresh + [Example(*(part[:, ::-1] for part in old)) for old in echo])

    def _half_batch(self, number: int) -> list[Example]:
        rng = np.random.default_rng([self._seed, number])
        return [self._example(rng) for _ in range(BATCH_SIZE // 2)]

    def _example(self, rng: Generator) -> Example:
        is_real = bool(self._repeated) and rng.random() < REAL_SHARE
        stills = self._real_pair(rng) if is_real else [self._stills[self._lottery.draw(rng)]] * 2
        share = log_uniform(rng, 0.2, 0.55)
        # A view need not show a still's own smoke, unless that is what has appeared.
        framed = replace(stills[1], has_smoke=stills[1].has_smoke and not stills[0].has_smoke)
        view = augment.random_view(framed, SIZE, share, rng)
        before, after = (view.of(still.picture) for still in stills)
        masks = [view.of(still.mask) for still in stills]
        before, after = _disturbed(before, after, 0.3 if is_real else 1, rng)
        before, after, drawn, old = _with_smoke(before, after, rng)
        # Real smoke is new only where the earlier picture had none at all.
        new = cv2.max(drawn, masks[1]) if stills[0].rest_is_clear and not masks[0].any() else drawn
        target, weight = cell_targets(new, True, CELL_PX)
        weight = weight * (target | ~_cells(cv2.max(old, cv2.max(*masks))))
        return Example(paired(*_as_filmed(before, after, rng)), target, weight)

    def _real_pair(self, rng: Generator) -> list[Still]:
        index = self._repeated[self._repeated_lottery.draw(rng)]
        return [self._stills[rng.choice(self._others[index])], self._stills[index]]


def _disturbed(before: Image, after: Image, rate: float, rng: Generator) -> tuple[Image, Image]:
    """Each nuisance strikes either picture, so that it is as likely to go as to come."""
    pair = [before, after]
    for nuisance, chance in NUISANCES.items():
        if rng.random() < chance * rate:
            for which in ([0], [1], [0, 1])[rng.integers(3)]:
                pair[which] = nuisance(pair[which], rng)
    return pair[0], pair[1]


def _with_smoke(before: Image, after: Image, rng: Generator) -> tuple[Image, Image, Image, Image]:
    """Both pictures, then masks of the smoke that has appeared and of any that was there before."""
    nothing, luck = np.zeros(after.shape[:2], np.uint8), rng.random()
    if luck < HAZE_SHARE:
        smoky, opacity = random_haze(rng).draw(after, log_uniform(rng, 2, 25))
        # Over a plain wall or sky, haze is only a change of light.
        lost = cv2.subtract(_detail(after), _detail(smoky)) > FAINTEST_LOST_DETAIL
        return before, smoky, visible(smoky, after, opacity * lost, FAINTEST_CONTRAST), ~nothing
    if luck > HAZE_SHARE + PLUME_SHARE:
        return before, after, nothing, nothing
    plume, time_s = random_plume(rng, (0.08, 2.5), (0.15, 5)), log_uniform(rng, 1, 60)
    smoky, opacity = plume.draw(after, time_s)
    if rng.random() > 0.25:
        return before, smoky, visible(smoky, after, opacity, FAINTEST_CONTRAST), nothing
    earlier, was = plume.draw(before, time_s * rng.uniform(0.1, 0.9))
    gained = visible(smoky, after, np.maximum(opacity - 1.5 * was, 0), FAINTEST_CONTRAST)
    return earlier, smoky, gained, visible(smoky, after, opacity, FAINTEST_CONTRAST)


def _as_filmed(before: Image, after: Image, rng: Generator) -> tuple[Image, Image]:
    """One camera's light and sharpness for both, and noise and compression of their own."""
    pair = np.vsplit(augment.random_light(np.vstack([before, after]), rng), 2)
    if rng.random() < 0.7:
        levels = log_uniform(rng, 0.5, 7)
        pair = [augment.with_grain(picture, levels, rng) for picture in pair]
    if rng.random() < 0.4:
        softness = rng.uniform(0.5, 1.4)
        pair = [cv2.GaussianBlur(picture, (5, 5), softness) for picture in pair]
    if rng.random() < 0.5:
        quality = rng.uniform(25, 90)
        pair = [augment.as_jpeg(picture, int(quality + rng.uniform(-8, 8))) for picture in pair]
    return pair[0], pair[1]


def _detail(picture: Image) -> Image:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    return cv2.blur(cv2.absdiff(grey, cv2.blur(grey, (9, 9))), (31, 31))


def _cells(mask: Image) -> Grid:
    return with_neighbours(
        cv2.resize(mask, None, None, 1 / CELL_PX, 1 / CELL_PX, cv2.INTER_AREA) > 0
    )
