import math
from functools import partial

import av

from detector.results import SeekPoint
from detector.sources.frames import Frame
from detector.sources.upright import Upright

LONGEST_KEYFRAME_WAIT_S = 10
"""Some encoders refresh the picture bit by bit and never send another keyframe."""


class Decoder:
    """Decodes a stream's packets. After an error, frames count as damaged until a keyframe."""

    def __init__(self, stream: av.VideoStream, joins_midway: bool = False) -> None:
        self.errors = int(joins_midway)
        """Packets refused since the last frame."""
        self._stream = stream
        self._upright: Upright | None = None
        self._damaged_until_s = -math.inf

    def decode(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        """None flushes. Pass each of the pictures to `timed`, in order."""
        try:
            return self._stream.decode(packet)
        except MemoryError:
            raise
        except av.FFmpegError:
            self.errors += 1
            return []

    def timed(
        self, raw: av.VideoFrame, time_s: float, duration_s: float, point: SeekPoint | None = None
    ) -> Frame:
        if raw.is_corrupt or (self.errors and not raw.key_frame):
            self._damaged_until_s = time_s + LONGEST_KEYFRAME_WAIT_S
        elif raw.key_frame:
            self._damaged_until_s = -math.inf
        self.errors = 0
        upright = self._upright or Upright(raw, float(self._stream.sample_aspect_ratio or 1))
        self._upright, damaged = upright, time_s < self._damaged_until_s
        rgb, luma = partial(upright.picture, raw, "rgb24"), partial(upright.picture, raw, "gray")
        aspect, size = upright.aspect(raw), upright.size_px(raw)
        return Frame(time_s, duration_s, aspect, size, rgb, damaged, point, luma)
