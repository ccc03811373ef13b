"""Writes H.264 in MP4, which every browser plays."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

import av
from av.video.reformatter import VideoReformatter

from detector.blocks import Image
from detector.sources.frames import Frame

SEEKABLE = "+faststart"
"""Needs a path, since FFmpeg reopens the file to move the index to its front."""
FRAGMENTED = "+frag_keyframe+empty_moov+default_base_moof"
BT601 = 6


class Mp4Writer:
    """Takes RGB pictures at a constant rate. The first sets the size, which must be even."""

    def __init__(self, target: Path | BinaryIO, fps: int, layout: str = SEEKABLE) -> None:
        destination = str(target.absolute()) if isinstance(target, Path) else target
        self._container = av.open(destination, "w", "mp4", container_options={"movflags": layout})
        options = {"preset": "superfast", "crf": "24", "bf": "0", "g": str(fps * 4)}
        self._stream = self._container.add_stream("libx264", fps, options)
        self._stream.codec_context.thread_count = 1
        self._stream.codec_context.colorspace = BT601
        self._reformatter = VideoReformatter()
        self._count = 0

    def write(self, picture: Image) -> None:
        if not self._count:
            self._stream.height, self._stream.width = picture.shape[:2]
        rgb = av.VideoFrame.from_ndarray(picture, "rgb24")
        size = self._stream.width, self._stream.height
        frame = self._reformatter.reformat(rgb, *size, "yuv420p", threads=1)
        frame.pts, self._count = self._count, self._count + 1
        self._container.mux(self._stream.encode(frame))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        if self._count:
            self._container.mux(self._stream.encode(None))
        self._container.close()


def at_constant_rate(
    frames: Iterable[Frame], start_s: float, end_s: float, fps: int
) -> Iterator[Frame]:
    """The frame on show at each tick from `start_s`, until `end_s` or the end of the frames."""
    tick, ticks = 0, round((end_s - start_s) * fps)
    shown = None
    for frame in frames:
        while tick < ticks and start_s + (tick + 0.5) / fps < frame.time_s:
            yield shown or frame
            tick += 1
        if tick == ticks:
            return
        shown = frame
    while shown and tick < ticks:
        yield shown
        tick += 1
        if start_s + (tick + 0.5) / fps >= shown.time_s + shown.duration_s:
            return
