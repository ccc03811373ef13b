"""Turns a still into what some camera might have shown: another view, light and quality."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import Image
from detector.synthetic.smoke import random_plume, visible
from detector.training.stills import Still

LUMA = np.array([0.299, 0.587, 0.114])
PLUME_CONTRAST = 16
_GRAIN = np.random.default_rng(0).standard_normal((900, 900, 3), np.float32)


@dataclass(frozen=True)
class View:
    """A tilted, perhaps mirrored crop."""

    matrix: Image
    """From the view's pixels to the still's."""
    size: tuple[int, int]

    def of(self, image: Image) -> Image:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, self.matrix, self.size, None, flags, cv2.BORDER_REFLECT)


def random_view(still: Still, size: tuple[int, int], share: float, rng: Generator) -> View:
    """Shows about `share` of the still's width and height, with some of its smoke."""
    whole = np.array(still.mask.shape[::-1], float)
    crop = whole * np.minimum(max(1, share), share * np.exp(rng.uniform(-0.25, 0.25, 2)))
    slack = np.abs(whole - crop) / 2
    centre = whole / 2 + rng.uniform(-1, 1, 2) * slack
    if still.has_smoke:
        x, y, width, height = cv2.boundingRect(still.mask)
        smoke = np.array([x + width / 2, y + height / 2])
        reach = np.maximum(crop * 0.4, np.array([width, height]) * 0.5)
        centre = np.clip(centre, smoke - reach, smoke + reach)
        centre = np.clip(centre, whole / 2 - slack, whole / 2 + slack)
    tilt = rng.normal(0, 0.06)
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    linear = turn @ np.diag(crop / size * [rng.choice([-1, 1]), 1])
    return View(np.column_stack([linear, centre - linear @ size / 2]), size)


def with_random_plume(picture: Image, rng: Generator) -> tuple[Image, Image]:
    """Rendered smoke over a clear picture, masked only where it can be seen."""
    smoky, opacity = random_plume(rng, (0.15, 1.4)).draw(picture, rng.uniform(100, 1000))
    return smoky, visible(smoky, picture, opacity, PLUME_CONTRAST)


def random_light(picture: Image, rng: Generator) -> Image:
    """Exposure, contrast, colour cast and saturation, down to monochrome."""
    saturation = 0 if rng.random() < 0.1 else rng.uniform(0.4, 1.35)
    cast = np.exp(rng.normal(0, 0.05, 3)) if saturation else np.ones(3)
    mix = cast[:, None] * (saturation * np.eye(3) + (1 - saturation) * LUMA)
    gain = rng.uniform(0.3, 0.7) if rng.random() < 0.12 else rng.uniform(0.7, 1.2)
    curve = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22)) * gain * 255
    levels = np.clip(curve + rng.uniform(-12, 22), 0, 255).astype(np.uint8)
    return cv2.LUT(cv2.transform(picture, mix), levels)


def random_quality(picture: Image, rng: Generator) -> Image:
    """Low resolution, sensor noise and compression, so that none of them suggests smoke."""
    if rng.random() < 0.35:
        shrink = rng.uniform(0.4, 0.9)
        picture = cv2.resize(cv2.resize(picture, None, fx=shrink, fy=shrink), picture.shape[1::-1])
    if rng.random() < 0.3:
        picture = with_grain(picture, rng.uniform(1, 6), rng)
    return as_jpeg(picture, int(rng.integers(20, 80))) if rng.random() < 0.25 else picture


def with_grain(picture: Image, levels: float, rng: Generator) -> Image:
    top, left = rng.integers(np.subtract(_GRAIN.shape[:2], picture.shape[:2]))
    grain = _GRAIN[top:, left:][: picture.shape[0], : picture.shape[1]]
    return cv2.addWeighted(picture, 1, grain, levels, 0, dtype=cv2.CV_8U)


def as_jpeg(picture: Image, quality: int) -> Image:
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
