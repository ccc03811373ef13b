import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from detector.encoding import FRAGMENTED, SEEKABLE, Mp4Writer, at_constant_rate
from detector.results import SeekPoint
from detector.sources.video import Video
from smokeweb.analysis.child.pieces import open_pieces
from smokeweb.analysis.messages import Piece

LONGEST_SIDE_PX = 1280
SLOWEST_FPS, FASTEST_FPS = 5, 30
NICENESS = 5
"""After the cameras, and before the uploads."""


def transcode(
    pieces: Sequence[Piece], point: SeekPoint | None, start_s: float, end_s: float, fragment: bool
) -> Iterator[bytes | None]:
    """Yields None as a sign of life, and last that span as an MP4 whose time starts at zero."""
    os.nice(NICENESS)
    video = Video(open_pieces(pieces))
    fps = min(max(round(video.fps), SLOWEST_FPS), FASTEST_FPS)
    frames = video.frames(point)
    with tempfile.NamedTemporaryFile(suffix=".mp4") as file:
        with Mp4Writer(Path(file.name), fps, FRAGMENTED if fragment else SEEKABLE) as writer:
            for frame in at_constant_rate(frames, start_s, end_s, fps):
                writer.write(frame.fitted(min(LONGEST_SIDE_PX, video.longest_side_px)))
                yield None
        content = file.read()
    yield content
