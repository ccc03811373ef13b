"""ViBe, with 12 neighbours, a dynamic radius and a second test by Otsu's threshold."""

import cv2
import numpy as np
from numpy.typing import NDArray

from detector.blocks import Image

SAMPLES, MATCHES = 20, 2
FIRST_RADIUS = 20
UPDATE_ODDS = 1 / 16
NEIGHBOURS = np.array(
    [(y, x) for y in range(-2, 3) for x in range(-2, 3) if 0 < abs(y) + abs(x) <= 2]
)
"""The usual eight, and the next one in each straight line."""
GROWTH, SHRINKAGE, BETA = 0.5, 0.25, 3
BACKGROUND_DRAWS = 1000
OPENING, CLOSING = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (n, n)) for n in (3, 9))

Mask = NDArray[np.bool_]


class Background:
    """Some of the levels that each pixel has lately had. The same pictures give the same masks."""

    def __init__(self, grey: Image, radius_bounds: tuple[int, int]) -> None:
        self._rng, self._bounds = np.random.default_rng(0), radius_bounds
        pixels = np.arange(grey.size)
        draws = [grey.ravel()[self._neighbours_of(pixels, grey.shape)] for _ in range(SAMPLES)]
        self.samples = np.reshape(draws, (SAMPLES, *grey.shape))
        self.radius: Image = np.full(grey.shape, FIRST_RADIUS, np.float32)

    def foreground(self, grey: Image) -> Mask:
        """Takes the next picture, and learns from the rest of it."""
        distances = np.array([cv2.absdiff(sample, grey) for sample in self.samples])
        mean_distance = distances.sum(axis=0, dtype=np.uint16) / np.float32(SAMPLES)
        self.radius = next_radius(self.radius, mean_distance, self._bounds)
        moving = is_unmatched(distances, self.radius)
        if len(levels := grey[~moving]):
            drawn = self._rng.choice(levels, BACKGROUND_DRAWS)
            moving &= across_otsu(grey, background_level=float(drawn.mean()))
        self._learn(grey, ~moving)
        return moving

    def _learn(self, grey: Image, still: Mask) -> None:
        samples = self.samples.reshape(SAMPLES, -1)
        for spreads in False, True:
            lucky = self._rng.random(grey.shape, np.float32) < UPDATE_ODDS
            pixels = np.flatnonzero(lucky & still)
            learners = self._neighbours_of(pixels, grey.shape) if spreads else pixels
            samples[self._rng.integers(SAMPLES, size=len(pixels)), learners] = grey.ravel()[pixels]

    def _neighbours_of(self, pixels: NDArray[np.intp], shape: tuple[int, ...]) -> NDArray[np.intp]:
        steps = self._rng.choice(NEIGHBOURS, len(pixels)).T
        rows, columns = np.divmod(pixels, shape[1]) + steps
        return np.asarray(np.ravel_multi_index((rows, columns), shape, mode="clip"))


def next_radius(radius: Image, mean_distance: Image, bounds: tuple[int, int]) -> Image:
    """A restless background widens it, and a calm one narrows it."""
    is_restless = radius < BETA * mean_distance
    factor = np.where(is_restless, np.float32(1 + GROWTH), np.float32(1 - SHRINKAGE))
    return np.asarray((radius * factor).clip(*bounds))


def is_unmatched(distances: Image, radius: Image) -> Mask:
    """From (samples, height, width): where too few samples lie within the radius."""
    matches = distances < np.ceil(radius).astype(np.uint8)
    return np.asarray(matches.view(np.uint8).sum(axis=0, dtype=np.uint8) < MATCHES)


def across_otsu(grey: Image, background_level: float) -> Mask:
    """The pixels on the other side of Otsu's threshold from the background."""
    threshold, _ = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    return np.asarray((grey > threshold) != (background_level > threshold))


def cleaned(moving: Mask) -> Mask:
    """An opening removes specks, and a closing fills holes."""
    opened = cv2.morphologyEx(moving.view(np.uint8), cv2.MORPH_OPEN, OPENING)
    return cv2.morphologyEx(opened, cv2.MORPH_CLOSE, CLOSING) > 0
