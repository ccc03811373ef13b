"""Leaves out the H.264 and H.265 frames that no look depends on, before they are decoded."""

import math
import re
from collections.abc import Iterator
from enum import Enum, auto

import av

from detector.sampling import slot_of

START_CODE = re.compile(b"\0\0\1(.)", re.DOTALL)
SLOTS_KEPT = 64
MOST_HELD = 120


class Role(Enum):
    """What a packet is to the frames after it."""

    FRESH_START = auto()
    """An IDR frame. Other keyframes may leave the frames before them in use."""
    REFERENCE = auto()
    DISPOSABLE = auto()
    UNKNOWN = auto()


_REMARKS = {"h264": {6, 9, 12}, "hevc": {35, 38, 39, 40}}
"""Kinds of NAL unit that decoding does not need."""


class Thinner:
    def __init__(self, stream: av.VideoStream, looks_per_s: float) -> None:
        self.dropped = 0
        self._codec, self._looks_per_s = stream.codec_context.name, looks_per_s
        self._has_lengths = (stream.codec_context.extradata or b"").startswith(b"\1")
        self._earliest_s: dict[int, float] = {}
        self._held: list[av.Packet] = []

    def due(self, packet: av.Packet, time_s: float | None) -> list[av.Packet]:
        """The packets to decode now. `time_s` is when this one shows, if that is known."""
        is_wanted = time_s is None or self._is_first_of_slot(time_s) or len(self._held) > MOST_HELD
        if not is_wanted or (packet.is_keyframe and self._held):
            match self._role_of(packet):
                case Role.FRESH_START:
                    self.dropped += len(self.release())
                case Role.REFERENCE if not packet.is_keyframe:
                    self._held.append(packet)
                    return []
                case Role.DISPOSABLE if not packet.is_keyframe:
                    self.dropped += 1
                    return []
        return [*self.release(), packet]

    def release(self) -> list[av.Packet]:
        """Those held back until it was clear whether a look needs them."""
        held, self._held = self._held, []
        return held

    def _is_first_of_slot(self, time_s: float) -> bool:
        """So far: packets need not come in the order in which they show."""
        slot = slot_of(time_s, self._looks_per_s)
        if is_first := time_s <= self._earliest_s.get(slot, math.inf):
            self._earliest_s[slot] = time_s
        if len(self._earliest_s) > SLOTS_KEPT:
            del self._earliest_s[next(iter(self._earliest_s))]
        return is_first

    def _role_of(self, packet: av.Packet) -> Role:
        if self._codec not in _REMARKS or packet.is_corrupt or packet.is_discard:
            return Role.UNKNOWN
        data = memoryview(packet)
        headers = _headers(data) if self._has_lengths else map(ord, START_CODE.findall(data))
        roles = {self._role_of_unit(header) for header in headers} - {None}
        if Role.FRESH_START in roles:
            return Role.FRESH_START
        return (len(roles) == 1 and roles.pop()) or Role.UNKNOWN

    def _role_of_unit(self, header: int) -> Role | None:
        kind = header & 31 if self._codec == "h264" else header >> 1
        if kind in _REMARKS[self._codec]:
            return None
        if self._codec == "h264":
            slice_role = Role.REFERENCE if header >> 5 else Role.DISPOSABLE
            return {1: slice_role, 5: Role.FRESH_START}.get(kind, Role.UNKNOWN)
        # An H.265 frame that its own temporal layer has no use for may yet serve a higher one.
        return (
            Role.FRESH_START if kind in (19, 20) else Role.REFERENCE if kind < 6 else Role.UNKNOWN
        )


def _headers(data: memoryview) -> Iterator[int]:
    """The first byte of each NAL unit, and one of no kind if their lengths do not add up."""
    at = 0
    while at + 4 < len(data):
        yield data[at + 4]
        at += 4 + int.from_bytes(data[at : at + 4])
    if at != len(data):
        yield 255
