"""The last few seconds of a feed as the camera encoded them, so that a clip costs no encoding."""

import io
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import av
from av.container import OutputContainer

LEAD_S = TAIL_S = 10
"""On the tape's clock, which for snapshots counts one second a picture."""
MAX_BYTES = 48 * 1024**2
TICK = Fraction(1, 1_000_000)


class Chunk(NamedTuple):
    """An encoded frame."""

    data: bytes
    decode_s: float
    show_s: float
    is_key: bool


@dataclass
class Clip:
    chunks: list[Chunk]
    until_s: float
    add_stream: Callable[[OutputContainer], av.stream.Stream]
    is_complete: bool = False
    size: int = field(default=0, init=False)

    @property
    def start_s(self) -> float:
        return self.chunks[0].show_s

    @property
    def seconds(self) -> float:
        """The last picture is shown for as long as the others."""
        span_s = max(chunk.show_s for chunk in self.chunks) - self.start_s
        return span_s + max(span_s / max(1, len(self.chunks) - 1), 0.04)

    def to_nut(self) -> bytes:
        """NUT takes any codec exactly as it came, which MP4 and Matroska do not."""
        buffer, origin_s = io.BytesIO(), self.chunks[0].decode_s
        with av.open(buffer, "w", "nut") as output:
            stream = self.add_stream(output)
            stream.time_base = TICK
            for chunk in self.chunks:
                packet = av.Packet(chunk.data)
                packet.stream, packet.time_base, packet.is_keyframe = stream, TICK, chunk.is_key
                packet.dts = round((chunk.decode_s - origin_s) / TICK)
                packet.pts = round((chunk.show_s - origin_s) / TICK)
                output.mux(packet)
        return buffer.getvalue()


class Tape:
    def __init__(self, add_stream: Callable[[OutputContainer], av.stream.Stream]) -> None:
        self._add_stream = add_stream
        self._groups: deque[list[Chunk]] = deque()
        """Each starts with a keyframe."""
        self._size = 0
        self._clips: list[Clip] = []

    def add(self, chunk: Chunk) -> None:
        if chunk.is_key:
            self._groups.append([])
        if self._groups:
            self._groups[-1].append(chunk)
            self._size += len(chunk.data)
        while self._size > MAX_BYTES or self._second_group_starts_by(chunk.decode_s - LEAD_S - 0.5):
            self._size -= sum(len(old.data) for old in self._groups.popleft())
        for clip in self._clips:
            clip.chunks.append(chunk)
            clip.size += len(chunk.data)
            clip.is_complete = chunk.decode_s >= clip.until_s or clip.size > MAX_BYTES
        self._clips = [clip for clip in self._clips if not clip.is_complete]

    def cut(self) -> Clip | None:
        """What is on the tape now. The clip then grows for TAIL_S more."""
        if not (chunks := [chunk for group in self._groups for chunk in group]):
            return None
        self._clips.append(Clip(chunks, chunks[-1].decode_s + TAIL_S, self._add_stream))
        return self._clips[-1]

    def _second_group_starts_by(self, time_s: float) -> bool:
        return len(self._groups) > 1 and self._groups[1][0].show_s <= time_s
