"""Single pictures as frames, and a folder of them as a sequence."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from detector.blocks import Image
from detector.errors import InputError
from detector.sampling import EVERY_FRAME
from detector.sources.container import check_size
from detector.sources.folders import pictures_in
from detector.sources.frames import Frame


def decode_picture(data: bytes) -> Image:
    """RGB pixels, turned upright by the picture's EXIF tag."""
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)
    except cv2.error:
        picture = None
    if picture is None:
        raise InputError("The picture cannot be decoded.")
    check_size(picture.shape[1], picture.shape[0])
    return picture


def still_frame(picture: Image, time_s: float, duration_s: float) -> Frame:
    aspect = picture.shape[1] / picture.shape[0]
    return Frame(
        time_s, duration_s, aspect, (picture.shape[1], picture.shape[0]), partial(scaled, picture)
    )


def scaled(picture: Image, width_px: int, height_px: int) -> Image:
    return cv2.resize(picture, (width_px, height_px), interpolation=cv2.INTER_AREA)


class Stills:
    """A folder's pictures in natural order. One that cannot be read leaves a gap."""

    skipped = 0

    def __init__(self, folder: Path, interval_s: float) -> None:
        self._paths = pictures_in(folder)
        if not self._paths:
            raise InputError("The folder holds no pictures.")
        self._interval_s = interval_s
        self._read = 0
        self.longest_side_px = 0

    @property
    def progress(self) -> float:
        return self._read / len(self._paths)

    @property
    def missing_s(self) -> float:
        return (len(self._paths) - self._read) * self._interval_s

    def frames(self, *, looks_per_s: float = EVERY_FRAME) -> Iterator[Frame]:
        for index, path in enumerate(self._paths):
            try:
                picture = decode_picture(path.read_bytes())
            except (InputError, OSError):
                continue
            self._read, self.longest_side_px = index + 1, max(picture.shape)
            yield still_frame(picture, index * self._interval_s, self._interval_s)
        if not self._read:
            raise InputError("No picture in the folder could be decoded.")
