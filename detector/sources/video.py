"""A video file as frames, read as far as it goes."""

import io
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import av

from detector.errors import InputError
from detector.results import SeekPoint
from detector.sampling import EVERY_FRAME
from detector.sources.clock import Clock
from detector.sources.container import is_indexed, open_container, video_stream
from detector.sources.decoder import Decoder
from detector.sources.frames import Frame
from detector.sources.thinning import Thinner

DEFAULT_FPS = 25
LONGEST_GAP_S = 24 * 3600
LONGEST_STREAM_GAP_S = 10
"""In a stream format, a longer gap between timestamps is a restart of the clock."""
LENGTH_TOLERANCE_S = 1
MOST_BAD_PACKETS_AT_START = 5000
KEYS_KEPT = 16


class Video:
    """Raises InputError if the file holds no usable video. The caller closes the file."""

    def __init__(self, file: BinaryIO) -> None:
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._container = open_container(file)
        self._stream = video_stream(self._container)
        self._indexed = is_indexed(self._container)
        self._is_avi = self._container.format.name == "avi"
        self._ticks = {own.index: _tick_of(own) for own in self._container.streams}
        self._tick = self._ticks[self._stream.index]
        self._position = self.skipped = 0
        self._stated_s, self._timed_streams = self._stated_length()
        self._furthest_s = 0.0
        self._broke_off = False
        self._keys = deque[tuple[int | None, int | None]]([(None, None)], KEYS_KEPT)
        """The timestamp and position of the latest keyframes that were read."""
        self.fps = float(self._stream.guessed_rate or DEFAULT_FPS)

    @property
    def progress(self) -> float:
        return min(1.0, self._position / self._size)

    @property
    def longest_side_px(self) -> int:
        return max(self._stream.width, self._stream.height)

    @property
    def missing_s(self) -> float:
        shortfall_s = self._stated_s - self._furthest_s
        if shortfall_s > LENGTH_TOLERANCE_S + 1 / self.fps:
            return shortfall_s
        return 1 / self.fps if self._broke_off else 0.0

    def frames(
        self, start: SeekPoint | None = None, looks_per_s: float = EVERY_FRAME
    ) -> Iterator[Frame]:
        """From the first frame, or from a keyframe that an earlier reading reported."""
        start = self._seek(start) if start else None
        decoder, thinner, clock = Decoder(self._stream), Thinner(self._stream, looks_per_s), None
        may_thin = not self._is_avi and looks_per_s < EVERY_FRAME
        for packet in self._packets():
            due: list[av.Packet | None] = [packet]
            if packet is None:
                due = [*thinner.release(), None]
            elif clock:
                stamp = packet.pts if may_thin else None
                time_s = None if stamp is None else clock.foresee(self._seconds(stamp))
                due, self.skipped = [*thinner.due(packet, time_s)], thinner.dropped
            for raw in chain.from_iterable(map(decoder.decode, due)):
                clock = clock or self._clock(start)
                may_thin &= not raw.interlaced_frame  # Each of its fields may be a packet.
                yield self._timed(raw, decoder, clock)
            if clock is None and decoder.errors > MOST_BAD_PACKETS_AT_START:
                break
        if clock is None:
            raise InputError("No picture in the video could be decoded.")
        self._broke_off |= decoder.errors > 0

    def _timed(self, raw: av.VideoFrame, decoder: Decoder, clock: Clock) -> Frame:
        duration_s = self._seconds(raw.duration) or 1 / self.fps
        time_s = clock.tick(self._stamp_s(raw), duration_s)
        point = SeekPoint(time_s, *self._key_of(raw)) if raw.key_frame else None
        return decoder.timed(raw, time_s, duration_s, point)

    def _key_of(self, raw: av.VideoFrame) -> tuple[int | None, int | None]:
        """Reading runs a little ahead of decoding."""
        own = (key for key in reversed(self._keys) if key[0] == raw.pts and not self._is_avi)
        return next(own, self._keys[-1])

    def _packets(self) -> Iterator[av.Packet | None]:
        """The video's packets, then None to flush the decoder."""
        try:
            for packet in self._container.demux():
                if packet.size and packet.stream_index in self._timed_streams:
                    self._note_end(packet)
                if packet.size and packet.stream_index == self._stream.index:
                    self._position = packet.pos or self._position + packet.size
                    self._broke_off = packet.is_corrupt
                    if packet.is_keyframe:
                        stamp = packet.dts if packet.pts is None else packet.pts
                        self._keys.append((stamp, packet.pos))
                    yield packet
        except (av.FFmpegError, IndexError):  # PyAV's IndexError: a stream that begins midway.
            self._broke_off = True
        yield None

    def _seek(self, point: SeekPoint) -> SeekPoint | None:
        """None if the point gives no way to find it, so that reading starts from the top."""
        if self._indexed and point.timestamp is not None:
            self._container.seek(point.timestamp, stream=self._stream)
        elif not self._indexed and point.position is not None:
            self._container.seek(point.position, unsupported_byte_offset=True)
        else:
            return None
        return point

    def _clock(self, start: SeekPoint | None) -> Clock:
        if not self._indexed:
            return Clock(start.time_s if start else 0, LONGEST_STREAM_GAP_S)
        landed = self._keys[-1][0]
        if start is None or start.timestamp is None or landed is None:
            return Clock(0, LONGEST_GAP_S)
        # An index may lack the keyframe that was asked for, and lead to another.
        return Clock(start.time_s + self._seconds(landed - start.timestamp), LONGEST_GAP_S)

    def _stamp_s(self, frame: av.VideoFrame) -> float | None:
        # AVI keeps no presentation times, and FFmpeg's guesses at them come out of order.
        stamp = frame.dts if self._is_avi else frame.pts
        return None if stamp is None else self._seconds(stamp)

    def _seconds(self, ticks: int) -> float:
        return ticks * self._tick[0] / self._tick[1]

    def _note_end(self, packet: av.Packet) -> None:
        numerator, denominator = self._ticks[packet.stream_index]
        ticks = (packet.pts or packet.dts or 0) + (packet.duration or 0)
        self._furthest_s = max(self._furthest_s, ticks * numerator / denominator)

    def _stated_length(self) -> tuple[float, set[int]]:
        """What the header says, and the streams it speaks of: sound may outlast the picture."""
        video = self._stream
        if self._is_avi or self._container.format.name.startswith("mov"):
            ticks = video.frames if self._is_avi else video.duration
            return self._seconds(ticks or 0), {video.index}
        if not self._indexed:
            return 0.0, set()
        sound = {stream.index for stream in self._container.streams.audio}
        return (self._container.duration or 0) / av.time_base, {video.index, *sound}


def _tick_of(stream: av.stream.Stream) -> tuple[int, int]:
    """Its time base, which PyAV would make a new Fraction of for every frame."""
    return (stream.time_base or 0).as_integer_ratio()
