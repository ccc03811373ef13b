"""A live stream of packets as frames, kept close to the live picture."""

import math
import time
from collections.abc import Iterator
from itertools import chain

import av
from av.container import OutputContainer

from detector.live.faults import ENDED, FeedError
from detector.live.lag import LagMeter
from detector.live.tape import Chunk, Tape
from detector.sampling import Sampler
from detector.sources.clock import SMALLEST_STEP_S, Clock
from detector.sources.decoder import Decoder
from detector.sources.frames import Frame
from detector.sources.thinning import Thinner

FRAME_S = 1 / 25
LONGEST_GAP_S = 10
CAUGHT_UP_S = 1
LONGEST_SKIP_S = 3
"""However far behind, a keyframe is analysed this often."""
BEHIND_SHOWS_FOR_S = 10


class StreamFeed:
    pace = 1.0

    def __init__(
        self, stream: av.VideoStream, packets: Iterator[av.Packet], start_s: float
    ) -> None:
        self.tape = Tape(self._add_stream)
        self._stream, self._packets = stream, packets
        self._clock = Clock(start_s, LONGEST_GAP_S)
        self._meter = LagMeter(time.monotonic())
        self._skipping_since_s: float | None = None
        self._skipped_s = -math.inf

    @property
    def lag_s(self) -> float:
        return self._meter.lag_s

    @property
    def is_behind(self) -> bool:
        return time.monotonic() - self._skipped_s < BEHIND_SHOWS_FOR_S

    @property
    def description(self) -> str:
        name = self._stream.codec_context.name.upper().replace("HEVC", "H265")
        return f"{name.replace('H26', 'H.26')}, {self._stream.width}x{self._stream.height}"

    def frames(self, looks_per_s: float) -> Iterator[Frame | None]:
        is_mjpeg = self._stream.codec_context.name == "mjpeg"
        decoder, sampler = Decoder(self._stream, joins_midway=True), Sampler(looks_per_s)
        thinner, last_s, is_interlaced = Thinner(self._stream, looks_per_s), -math.inf, False
        for packet, chunk in self._retimed(by_arrival=is_mjpeg):
            yield None
            if is_mjpeg and not sampler.is_due(chunk.show_s):  # No frame depends on another.
                continue
            self.tape.add(chunk)
            if self._skips(chunk):
                thinner.release()
                continue
            due = thinner.due(packet, None if is_interlaced else chunk.show_s)
            for raw in chain.from_iterable(map(decoder.decode, due)):
                is_interlaced = raw.interlaced_frame
                last_s = max((raw.pts or 0) / 1e6, last_s + SMALLEST_STEP_S)
                yield decoder.timed(raw, last_s, FRAME_S)

    def _retimed(self, by_arrival: bool) -> Iterator[tuple[av.Packet, Chunk]]:
        """Each packet on our own clock. MJPEG over HTTP has no timestamps but made-up ones."""
        base = float(self._stream.time_base or 0)
        while True:
            asked_s = time.monotonic()
            packet = next(self._packets, None)
            now_s = time.monotonic()
            if packet is None or not packet.size:
                raise FeedError(ENDED)
            stamp = packet.pts if packet.dts is None else packet.dts
            reorder_s = ((packet.pts or 0) - (stamp or 0)) * base
            time_s = self._clock.tick(
                now_s if by_arrival or stamp is None else stamp * base, FRAME_S
            )
            show_s = time_s + min(max(reorder_s, 0), 1)
            self._meter.record(time_s, now_s, now_s - asked_s)
            packet.dts, packet.pts = round(time_s * 1e6), round(show_s * 1e6)
            yield packet, Chunk(bytes(packet), time_s, show_s, packet.is_keyframe)

    def _skips(self, chunk: Chunk) -> bool:
        """Once behind, nothing is decoded until a keyframe near the live picture."""
        if self._skipping_since_s is None and self._meter.is_behind:
            self._skipping_since_s = chunk.decode_s
        if self._skipping_since_s is None:
            return False
        self._skipped_s = time.monotonic()
        overdue = chunk.decode_s - self._skipping_since_s > LONGEST_SKIP_S
        if chunk.is_key and (self.lag_s < CAUGHT_UP_S or overdue):
            self._skipping_since_s = None
        return self._skipping_since_s is not None

    def _add_stream(self, output: OutputContainer) -> av.VideoStream:
        copy = output.add_stream_from_template(self._stream, opaque=True)
        copy.width, copy.height = self._stream.width, self._stream.height
        return copy
