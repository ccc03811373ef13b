from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, Self

import cv2

from detector.blocks import HEIGHT_PX, WIDTH_PX, Image
from detector.results import SeekPoint
from detector.vci import VCI_SIZE


@dataclass(frozen=True)
class Frame:
    """A decoded frame. Most are never looked at, so its pixels are converted only on request."""

    time_s: float
    duration_s: float
    aspect: float
    """Width over height, upright and as displayed."""
    size_px: tuple[int, int]
    """Width and height, upright and as stored."""
    picture: Callable[[int, int], Image]
    """The upright picture in RGB, scaled to a width and height."""
    damaged: bool = False
    seek_point: SeekPoint | None = None
    luma: Callable[[int, int], Image] | None = None
    """The picture in grey, where the source has that without a conversion to colour."""

    @cached_property
    def grey(self) -> Image:
        """At the VCI's size. Most looks need no more."""
        if self.luma:
            return self.luma(*VCI_SIZE)
        grey = cv2.cvtColor(self.picture(WIDTH_PX, HEIGHT_PX), cv2.COLOR_RGB2GRAY)
        return cv2.resize(grey, VCI_SIZE, interpolation=cv2.INTER_AREA)

    def showing(self, picture: Callable[[int, int], Image]) -> Self:
        return replace(self, picture=picture, luma=None)

    def fitted(self, longest_side_px: int) -> Image:
        """The picture in its true proportions."""
        return self.picture(*fitted_size(self.aspect, longest_side_px))


class Source(Protocol):
    @property
    def progress(self) -> float:
        """The share read so far, 0..1."""

    @property
    def missing_s(self) -> float:
        """After the last frame: how much of the footage was cut off, or could not be read."""

    @property
    def longest_side_px(self) -> int: ...

    @property
    def skipped(self) -> int:
        """Frames that were read so far, but left out."""

    def frames(self, *, looks_per_s: float = ...) -> Iterator[Frame]:
        """With a rate, frames between the looks may be left out."""


def fitted_size(aspect: float, longest_side_px: int) -> tuple[int, int]:
    """Width and height, both even, as video encoders need."""
    width, height = min(1, aspect) * longest_side_px, min(1, 1 / aspect) * longest_side_px
    return max(2, round(width / 2) * 2), max(2, round(height / 2) * 2)
