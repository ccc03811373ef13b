from functools import lru_cache

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from detector.blocks import Image

KEPT_SIZES = 5
UNSPECIFIED = 2
KNOWN_MATRICES = {0, 1, UNSPECIFIED, 4, 5, 6, 7, 9}
"""By their numbers in H.273. The scaler refuses the others, which some cameras state in error."""


class Upright:
    """Scales a stream's frames, and turns and mirrors them as its display matrix asks."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: float) -> None:
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5] if matrix else (1, 0, 0, 0, 1)
        self._transposed = abs(b) > abs(a)
        self._mirrored, self._inverted = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        # A reformatter is slow to change its size.
        self._reformatter = lru_cache(KEPT_SIZES)(lambda size, pixels: VideoReformatter())
        self._pixel_aspect = pixel_aspect

    def aspect(self, frame: av.VideoFrame) -> float:
        stored = frame.width * self._pixel_aspect / frame.height
        return 1 / stored if self._transposed else stored

    def size_px(self, frame: av.VideoFrame) -> tuple[int, int]:
        return (frame.height, frame.width) if self._transposed else (frame.width, frame.height)

    def picture(self, frame: av.VideoFrame, pixels: str, width_px: int, height_px: int) -> Image:
        size = (height_px, width_px) if self._transposed else (width_px, height_px)
        if frame.colorspace not in KNOWN_MATRICES:
            frame.colorspace = UNSPECIFIED
        scaled = self._reformatter(size, pixels).reformat(
            frame, *size, pixels, dst_color_range="JPEG", interpolation="AREA", threads=1
        )
        picture: Image = scaled.to_ndarray()
        if frame.interlaced_frame:  # The scaler keeps the two fields apart. This blends them.
            picture = cv2.GaussianBlur(picture, (1, 3), 0)
        if self._transposed:
            picture = cv2.transpose(picture)
        if self._mirrored:
            picture = cv2.flip(picture, 1)
        if self._inverted:
            picture = cv2.flip(picture, 0)
        return picture
