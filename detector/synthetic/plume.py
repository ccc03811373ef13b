"""A plume of smoke as a widening cone of drifting, fractal noise."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from detector.blocks import Image

NOISE_PX = 256


@cache
def fractal_noise(seed: int) -> Image:
    """A square of noise that tiles, with zero mean, unit spread and the spectrum of turbulence."""
    white = np.random.default_rng(seed).standard_normal((NOISE_PX, NOISE_PX))
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(NOISE_PX), np.fft.fftfreq(NOISE_PX)))
    noise = np.fft.ifft2(np.fft.fft2(white) / np.maximum(frequency, 0.02) ** 1.9).real
    return ((noise - noise.mean()) / noise.std()).astype(np.float32)


@dataclass(frozen=True)
class Plume:
    """Positions are fractions of the picture; lengths are fractions of its height."""

    x: float
    y: float
    length: float = 0.7
    source_width: float = 0.015
    spread: float = 0.22
    lean: float = 0.35
    thickness: float = 3.0
    colour: tuple[float, float, float] = (205, 205, 208)
    billows_per_s: float = 1.2
    onset_s: float = 0.0
    seed: int = 0

    def layers(self, width_px: int, height_px: int, time_s: float) -> tuple[Image, Image]:
        """Opacity in 0..1 and the factor by which billows shade it, each (height, width)."""
        columns = (np.arange(width_px, dtype=np.float32) - self.x * width_px) / height_px
        above = (self.y - np.arange(height_px, dtype=np.float32) / height_px)[:, None]
        rise = np.maximum(above, 0)
        half_width = self.source_width + self.spread * rise
        across = (columns - self.lean * rise * np.sqrt(rise / self.length)) / half_width
        # Distance counted in the plume's own width, so that billows grow as they climb.
        along = np.log(half_width / self.source_width) / self.spread
        travelled = self.billows_per_s * (time_s - self.onset_s)
        sway = self._noise(across * 0.5, (along - travelled * 0.8) * 0.5, 0)
        billow = self._noise(across + 0.15 * sway, along - travelled, 1)
        body = np.maximum(0, 1 - np.abs(across + 0.25 * sway) + 0.3 * billow)
        fade = np.clip(1 - rise / self.length, 0, 1) * np.clip(above / self.source_width, 0, 1)
        front = np.clip((travelled * 2 - along + billow * 0.5) / 2, 0, 1)
        opacity = 1 - np.exp(-self.thickness * body**1.5 * fade * front)
        return opacity, 1 + 0.07 * self._noise(across + 0.15 * sway + 0.15, along - travelled, 1)

    def draw(self, picture: Image, time_s: float) -> tuple[Image, Image]:
        """The picture with the plume over it, and the plume's opacity at each pixel."""
        size = picture.shape[1], picture.shape[0]
        coarse = self.layers(size[0] // 2, size[1] // 2, time_s)
        opacity, shade = (cv2.resize(layer.astype(np.float32), size) for layer in coarse)
        smoke = cv2.merge([cv2.convertScaleAbs(shade, alpha=level) for level in self.colour])
        return cv2.blendLinear(smoke, picture, opacity, 1 - opacity), opacity

    def _noise(self, across: Image, along: Image, layer: int) -> Image:
        x, y = np.broadcast_arrays(np.clip(across, -4, 4) * 22, along * 22 % NOISE_PX)
        return cv2.remap(
            fractal_noise(self.seed * 2 + layer),
            np.ascontiguousarray(x, np.float32),
            np.ascontiguousarray(y, np.float32),
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_WRAP,
        )
