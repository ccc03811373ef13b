from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from detector.blocks import Image
from detector.results import SeekPoint


@dataclass(frozen=True, slots=True)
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

    def frames(self) -> Iterator[Frame]: ...


def fitted_size(aspect: float, longest_side_px: int) -> tuple[int, int]:
    """Width and height, both even, as video encoders need."""
    width, height = min(1, aspect) * longest_side_px, min(1, 1 / aspect) * longest_side_px
    return max(2, round(width / 2) * 2), max(2, round(height / 2) * 2)
