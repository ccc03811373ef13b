"""Turns a still into what some camera might have shown: another view, light and quality."""

import cv2
import numpy as np
from numpy.random import Generator

from detector.blocks import HEIGHT_PX, WIDTH_PX, Image
from detector.synthetic.plume import Plume
from detector.training.stills import Still

SIZE = WIDTH_PX, HEIGHT_PX
LUMA = np.array([0.299, 0.587, 0.114])
_GRAIN = np.random.default_rng(0).standard_normal((HEIGHT_PX * 2, WIDTH_PX, 3), np.float32)


def random_view(still: Still, rng: Generator) -> tuple[Image, Image]:
    """A tilted, perhaps mirrored crop of picture and mask, at the network's size."""
    size = np.array(still.mask.shape[::-1], float)
    share = np.minimum(1, rng.uniform(0.4, 1.15) * np.exp(rng.uniform(-0.25, 0.25, 2)))
    crop = size * share
    centre = rng.uniform(crop / 2, size - crop / 2 + 1e-6)
    if still.has_smoke:
        x, y, width, height = cv2.boundingRect(still.mask)
        smoke = np.array([x + width / 2, y + height / 2])
        centre = np.clip(centre, smoke - crop * 0.4, smoke + crop * 0.4)
        centre = np.clip(centre, crop / 2, size - crop / 2)
    tilt = rng.normal(0, 0.06)
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    linear = turn @ np.diag(crop / SIZE * [rng.choice([-1, 1]), 1])
    matrix = np.column_stack([linear, centre - linear @ SIZE / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    picture, mask = (
        cv2.warpAffine(image, matrix, SIZE, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for image in (still.picture, still.mask)
    )
    return picture, mask


def with_random_plume(picture: Image, rng: Generator) -> tuple[Image, Image]:
    """Rendered smoke over a clear picture, masked only where it can be seen."""
    level = rng.uniform(150, 240) if rng.random() < 0.75 else rng.uniform(25, 120)
    red, green, blue = level + rng.normal(0, 7) * np.array([1, 0, -1])
    length = np.exp(rng.uniform(np.log(0.15), np.log(1.4)))
    plume = Plume(
        x=rng.uniform(0.1, 0.9),
        y=rng.uniform(0.45, 1.05),
        length=length,
        source_width=length * rng.uniform(0.01, 0.07),
        spread=rng.uniform(0.12, 0.5),
        lean=rng.normal(0, 0.7),
        thickness=np.exp(rng.uniform(np.log(0.8), np.log(6))),
        colour=(red, green, blue),
        seed=int(rng.integers(64)),
    )
    smoky, opacity = plume.draw(picture, rng.uniform(100, 1000))
    contrast = cv2.blur(cv2.cvtColor(cv2.absdiff(smoky, picture), cv2.COLOR_RGB2GRAY), (9, 9))
    return smoky, cv2.convertScaleAbs(
        np.minimum(opacity * 4, contrast / np.float32(16)).clip(0, 1), alpha=255
    )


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
        picture = cv2.resize(cv2.resize(picture, None, fx=shrink, fy=shrink), SIZE)
    if rng.random() < 0.3:
        grain = _GRAIN[rng.integers(HEIGHT_PX) :][:HEIGHT_PX]
        picture = cv2.addWeighted(picture, 1, grain, rng.uniform(1, 6), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.25:
        _, jpeg = cv2.imencode(
            ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 80))]
        )
        picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return picture
