"""Smoke drawn by chance: plumes of every size and shade, and haze that fills a room."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import Image
from detector.synthetic.plume import NOISE_PX, Plume, fractal_noise

NOISE_SEEDS = 64


class Smoke(Protocol):
    def draw(self, picture: Image, time_s: float) -> tuple[Image, Image]:
        """The picture with the smoke over it, and the smoke's opacity at each pixel."""


@dataclass(frozen=True)
class Haze:
    """A veil over the whole picture that thickens from the top, as smoke fills a room."""

    colour: tuple[float, float, float] = (150, 150, 150)
    thickness_per_s: float = 0.1
    unevenness: float = 0.25
    layering: float = 0.5
    onset_s: float = 0.0
    seed: int = 0

    def draw(self, picture: Image, time_s: float) -> tuple[Image, Image]:
        age_s, size = max(0.0, time_s - self.onset_s), picture.shape[1::-1]
        wisps = noise_field((64, 48), 50, (age_s, age_s * 0.3), self.seed)
        height = np.linspace(1, -1, 48, dtype=np.float32)[:, None]
        depth = np.exp(self.unevenness * wisps + self.layering * height)
        opacity = cv2.resize(1 - np.exp(-np.float32(self.thickness_per_s * age_s) * depth), size)
        # Smoke is lit by what is around it, so lamps glow and dark corners stay darker.
        around = cv2.GaussianBlur(
            cv2.resize(picture, (32, 24), None, 0, 0, cv2.INTER_AREA), (0, 0), 3
        )
        lit = cv2.resize((0.4 * around + 0.6 * np.array(self.colour)).astype(np.uint8), size)
        return cv2.blendLinear(lit, picture, opacity, 1 - opacity), opacity


def noise_field(
    size: tuple[int, int], span: float, origin: tuple[float, float], seed: int
) -> Image:
    """Fractal noise of unit spread. `span` of its NOISE_PX pixels lie across the width."""
    step = span / size[0]
    matrix = np.array([[step, 0, origin[0] % NOISE_PX], [0, step, origin[1] % NOISE_PX]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(fractal_noise(seed), matrix, size, None, flags, cv2.BORDER_WRAP)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def random_colour(rng: Generator) -> tuple[float, float, float]:
    """Mostly white or light grey, sometimes black, a little blue or brown."""
    level = rng.uniform(150, 240) if rng.random() < 0.75 else rng.uniform(25, 120)
    red, green, blue = level + rng.normal(0, 7) * np.array([1, 0, -1])
    return red, green, blue


def random_plume(
    rng: Generator, lengths: tuple[float, float], thicknesses: tuple[float, float] = (0.8, 6)
) -> Plume:
    length = log_uniform(rng, *lengths)
    return Plume(
        x=rng.uniform(0.1, 0.9),
        y=rng.uniform(min(0.45, 0.15 + length), min(1.05, 0.9 + length / 4)),
        length=length,
        source_width=length * rng.uniform(0.01, 0.07),
        spread=rng.uniform(0.12, 0.5),
        lean=rng.normal(0, 0.7) * rng.choice([1, 1, 2.5]),
        thickness=log_uniform(rng, *thicknesses),
        colour=random_colour(rng),
        seed=int(rng.integers(NOISE_SEEDS)),
    )


def random_haze(rng: Generator) -> Haze:
    level = rng.uniform(70, 220) + rng.normal(0, 5) * np.array([1, 0, -1])
    return Haze(
        colour=(level[0], level[1], level[2]),
        unevenness=rng.uniform(0.05, 0.5),
        layering=rng.uniform(-0.2, 1),
        seed=int(rng.integers(NOISE_SEEDS)),
    )


def visible(smoky: Image, picture: Image, opacity: Image, contrast: float) -> Image:
    """Where the smoke can be seen: 255 where it moves the picture by `contrast` levels."""
    moved = cv2.blur(cv2.cvtColor(cv2.absdiff(smoky, picture), cv2.COLOR_RGB2GRAY), (7, 7))
    seen = np.minimum(opacity * (64 / contrast), moved / np.float32(contrast))
    return cv2.convertScaleAbs(seen.clip(0, 1), alpha=255)
