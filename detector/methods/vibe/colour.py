"""The colours that smoke has, in CIELAB."""

import json
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from detector.blocks import Image


def lightness_and_chroma(picture: Image) -> tuple[Image, Image]:
    """From sRGB under D65: L in 0..100, and C = sqrt(a² + b²), each to within about a half."""
    lightness, a, b = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.float32))
    return lightness * np.float32(100 / 255), cv2.magnitude(a - 128, b - 128)


class SmokeColours(NamedTuple):
    darkest: float
    lightest: float
    most_chroma: float

    def holds_for(self, picture: Image) -> NDArray[np.bool_]:
        lightness, chroma = lightness_and_chroma(picture)
        is_lit = (self.darkest <= lightness) & (lightness <= self.lightest)
        return np.asarray(is_lit & (chroma <= self.most_chroma))

    def to_bytes(self) -> bytes:
        return f"{json.dumps(self._asdict())}\n".encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**json.loads(data))
