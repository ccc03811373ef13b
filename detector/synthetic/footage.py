"""Real footage with rendered smoke in it."""

from dataclasses import replace

from detector.blocks import HEIGHT_PX, WIDTH_PX, Grid, Image, block_means
from detector.sources.frames import Frame
from detector.synthetic.smoke import Smoke, visible

LARGEST = 960, 768
"""Drawing smoke any finer only takes time."""
FAINTEST_CONTRAST = 10
SMOKE_COVER, FAINTEST_COVER = 0.35, 0.03


class Staged:
    """One frame with the smoke drawn in, at whatever size it is asked for."""

    def __init__(self, frame: Frame, smoke: Smoke) -> None:
        self._clear, self._smoke = frame, smoke
        self._plain = frame.picture(WIDTH_PX, HEIGHT_PX)
        self.picture, self._opacity = smoke.draw(self._plain, frame.time_s)
        self.frame = replace(frame, size_px=min(frame.size_px, LARGEST)).showing(self._drawn)

    @property
    def smoky_blocks(self) -> Grid:
        """Where it can be seen. A plume that fills no block has its fullest ones."""
        cover = (
            block_means(visible(self.picture, self._plain, self._opacity, FAINTEST_CONTRAST)) / 255
        )
        return cover >= min(max(0.6 * cover.max(), FAINTEST_COVER), SMOKE_COVER)

    def _drawn(self, width_px: int, height_px: int) -> Image:
        if (width_px, height_px) == (WIDTH_PX, HEIGHT_PX):
            return self.picture
        return self._smoke.draw(self._clear.picture(width_px, height_px), self._clear.time_s)[0]
