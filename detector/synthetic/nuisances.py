"""Changes to a picture that are not smoke. Each takes RGB pixels and returns new ones."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import Image
from detector.synthetic.smoke import NOISE_SEEDS, log_uniform, noise_field, random_plume


def shake(picture: Image, rng: Generator) -> Image:
    shift = rng.normal(0, log_uniform(rng, 0.2, 5), 2)
    matrix = np.column_stack([np.eye(2), shift])
    return cv2.warpAffine(picture, matrix, _size(picture), borderMode=cv2.BORDER_REFLECT)


def drift(picture: Image, rng: Generator) -> Image:
    """A part of the picture moves on and deforms, as clouds do."""
    height = np.linspace(1, -1, len(picture), dtype=np.float32)[:, None]
    part = (rng.uniform(-0.5, 1.5) + 2 * height + 0.4 * _field(picture, rng, 10, 40)).clip(0, 1)
    far = log_uniform(rng, 2, 40)
    across = far * (float(rng.normal()) + 0.25 * _field(picture, rng, 8, 40))
    down = far * (float(rng.normal(0, 0.3)) + 0.15 * _field(picture, rng, 8, 40))
    return _displaced(picture, across * part, down * part)


def sway(picture: Image, rng: Generator) -> Image:
    """Fine detail jitters, as leaves and water do."""
    part = (_field(picture, rng, 10, 40) + float(rng.normal())).clip(0, 1) * log_uniform(rng, 1, 6)
    return _displaced(picture, *(part * _field(picture, rng, 100, 900) for _ in range(2)))


def shadow(picture: Image, rng: Generator) -> Image:
    """Shade with a soft or a hard edge. In the distance it is flat, and leaves the air's glow."""
    field = _field(picture, rng, 8, 70, squash=log_uniform(rng, 1, 5)) + float(
        rng.normal(-0.5, 0.7)
    )
    shade = (field * log_uniform(rng, 0.6, 12)).clip(0, 1) * rng.uniform(0.08, 0.65)
    air = np.percentile(picture[::8, ::8], 2, axis=(0, 1)) * rng.uniform(0, 1) * (1, 1, 1.05)
    return _blended(picture, np.minimum(picture, air.astype(np.uint8)), shade)


def exposure(picture: Image, rng: Generator) -> Image:
    strength = log_uniform(rng, 0.02, 0.4)
    gains = np.exp(rng.normal(0, strength) + rng.normal(0, strength / 5, 3))
    curve = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, strength / 3)) * gains * 255
    return cv2.LUT(picture, curve.clip(0, 255).astype(np.uint8)[None])


def defocus(picture: Image, rng: Generator) -> Image:
    return cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.5, 4))


def things(picture: Image, rng: Generator) -> Image:
    """Solid things arrive: plain or patterned, often as grey as smoke, sometimes smeared."""
    layer, cover = picture.copy(), np.zeros(picture.shape[:2], np.uint8)
    size_px = log_uniform(rng, 3, 110)
    for _ in range(int(rng.integers(1, int(2 + 60 / size_px)))):
        centre = rng.uniform(0, _size(picture))
        colour = rng.uniform(10, 250) + rng.normal(0, rng.choice([3, 40]), 3)
        for part in range(int(rng.integers(1, 6))):
            extent = size_px * rng.uniform(0.2, 1, 2) / (1 + part / 2)
            shape = (
                tuple(centre + rng.normal(0, size_px / 6, 2)),
                tuple(extent),
                rng.uniform(0, 180),
            )
            outline = cv2.boxPoints(shape).astype(np.int32)
            is_round, tone = rng.random() < 0.5, list(colour + rng.normal(0, 35) * bool(part))
            for image, paint in (layer, tone), (cover, [255]):
                if is_round:
                    cv2.ellipse(image, shape, paint, -1, cv2.LINE_AA)
                else:
                    cv2.fillPoly(image, [outline], paint, cv2.LINE_AA)
    if rng.random() < 0.5:
        layer = cv2.addWeighted(layer, 0.5, picture[::-1, ::-1], 0.5, 0)
    smear = (int(rng.integers(1, 10)), 2) if rng.random() < 0.35 else (2, 2)
    return _blended(picture, cv2.blur(layer, smear), cv2.blur(cover, smear) / np.float32(255))


def cutout(picture: Image, rng: Generator) -> Image:
    """Something solid or a shadow in a plume's shape, so that being drawn in is no cue."""
    opacity, _ = random_plume(rng, (0.15, 1.2)).layers(*_size(picture), 100)
    other = picture[::-1, ::-1] if rng.random() < 0.7 else cv2.convertScaleAbs(picture, alpha=0.6)
    return _blended(picture, np.ascontiguousarray(other), (opacity * 12 - 2).clip(0, 1))


def lamp(picture: Image, rng: Generator) -> Image:
    """A light comes on, with a glare around it."""
    (width, height), radius = _size(picture), log_uniform(rng, 2, 30)
    x, y = np.ogrid[:height, :width][::-1]
    distance = np.hypot(x - rng.uniform(0, width), y - rng.uniform(0, height)).astype(np.float32)
    glare = 1 / (1 + (distance / radius) ** 2)
    levels = rng.uniform(250, 700) * np.exp(rng.normal(0, 0.25, 3))
    return cv2.add(picture, cv2.merge([cv2.convertScaleAbs(glare, alpha=a) for a in levels]))


def rain(picture: Image, rng: Generator) -> Image:
    """Streaks or flakes."""
    cover = np.zeros(picture.shape[:2], np.uint8)
    fall = np.array([rng.normal(0, 0.3), 1]) * log_uniform(rng, 1, 50)
    starts = rng.uniform(0, _size(picture), (int(log_uniform(rng, 3, 200)), 2))
    streaks = list(np.stack([starts, starts + fall], axis=1).astype(np.int32))
    cv2.polylines(cover, streaks, False, [255], int(log_uniform(rng, 1, 6)))
    opacity = cv2.blur(cover, (3, 3)) * np.float32(rng.uniform(0.15, 0.9) / 255)
    return _blended(picture, np.full_like(picture, rng.integers(170, 255)), opacity)


NUISANCES: dict[Callable[[Image, Generator], Image], float] = {
    drift: 0.25, sway: 0.2, shadow: 0.3, things: 0.35, cutout: 0.05, lamp: 0.07, rain: 0.08,
    shake: 0.35, exposure: 0.5, defocus: 0.05,
}  # fmt: skip
"""How often each one happens between two pictures."""


def _size(picture: Image) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def _field(picture: Image, rng: Generator, low: float, high: float, squash: float = 1) -> Image:
    width, height = _size(picture)
    origin, seed = (rng.uniform(0, 999), rng.uniform(0, 999)), int(rng.integers(NOISE_SEEDS))
    field = noise_field((96, round(96 * squash)), log_uniform(rng, low, high), origin, seed)
    return cv2.resize(field, (width, height))


def _displaced(picture: Image, across: Image, down: Image) -> Image:
    y, x = np.indices(picture.shape[:2], np.float32)
    maps = (x + across).astype(np.float32), (y + down).astype(np.float32)
    return cv2.remap(picture, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _blended(picture: Image, layer: Image, opacity: Image) -> Image:
    opacity = np.asarray(opacity, np.float32)
    return cv2.blendLinear(layer, picture, opacity, 1 - opacity)
