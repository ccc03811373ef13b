"""Polls a URL that gives one picture at a time."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import av
import httpx
from av.container import OutputContainer

from detector.blocks import Image
from detector.errors import InputError
from detector.evidence import to_jpeg
from detector.live import http
from detector.live.address import Address
from detector.live.faults import FeedError, LoginRefused
from detector.live.tape import Chunk, Tape
from detector.sources.frames import Frame
from detector.sources.stills import decode_picture, scaled, still_frame

MISSES = 3
KEPT_PX = 1280
NAP_S = 0.25


class SnapshotFeed:
    is_behind = False

    def __init__(self, client: httpx.Client, address: Address, start_s: float) -> None:
        self.tape = Tape(self._add_stream)
        self._interval_s = address.interval_s or 1.0
        self.pace = max(1.0, self._interval_s)
        self.lag_s = 0.0
        self.description = ""
        self._client, self._url = client, address.parts.geturl()
        self._offset_s = start_s - time.monotonic()
        self._kept_size = 0, 0
        self._pixels: dict[bytes, Image] = {}
        """By their JPEG, during the analysis. A later preview decodes that, to save the memory."""

    def frames(self, looks_per_s: float) -> Iterator[Frame | None]:
        """Once a picture has come, it takes MISSES failures in a row to end the feed."""
        misses, gap_s = MISSES - 1, self._first_gap_s()
        while True:
            asked_s = time.monotonic()
            try:
                frame, misses = self._fetch(asked_s + self._offset_s), 0
            except FeedError as error:
                if (misses := misses + 1) >= MISSES or isinstance(error, LoginRefused):
                    raise
            else:
                self.lag_s = time.monotonic() - asked_s
                yield frame
                self._pixels.clear()
                self.lag_s = time.monotonic() - asked_s  # Now with the analysis.
            while (rest_s := asked_s + gap_s - time.monotonic()) > 0:
                time.sleep(min(rest_s, NAP_S))
                yield None
            gap_s = self._interval_s
            yield None

    def _first_gap_s(self) -> float:
        """Cameras that start together would otherwise all be analysed at once, ever after."""
        return self._interval_s * (0.5 + zlib.crc32(self._url.encode()) / 2**32)

    def _fetch(self, time_s: float) -> Frame:
        with http.get(self._client, self._url) as response:
            if response.headers.get("Content-Type", "").startswith(("multipart/", "video/")):
                raise FeedError("This address gives video. Add it as a stream.")
            data = http.whole_body(response.iter_bytes())
        try:
            picture = decode_picture(data)
        except InputError as error:
            raise FeedError(f"{error} Check the path and the login.") from None
        self.description = f"Pictures, {picture.shape[1]}x{picture.shape[0]}"
        kept = still_frame(picture, time_s, self.pace).fitted(min(KEPT_PX, max(picture.shape)))
        self._kept_size = kept.shape[1], kept.shape[0]
        self._pixels[jpeg := to_jpeg(kept)] = kept
        self.tape.add(Chunk(jpeg, time_s / self.pace, time_s / self.pace, is_key=True))
        return still_frame(kept, time_s, self.pace).showing(partial(self._picture, jpeg))

    def _picture(self, jpeg: bytes, width_px: int, height_px: int) -> Image:
        pixels = self._pixels[jpeg] if jpeg in self._pixels else decode_picture(jpeg)
        return scaled(pixels, width_px, height_px)

    def _add_stream(self, output: OutputContainer) -> av.stream.Stream:
        width, height = self._kept_size
        return output.add_mux_stream("mjpeg", width=width, height=height)


@contextmanager
def open_snapshots(address: Address, start_s: float) -> Iterator[SnapshotFeed]:
    with http.camera_client(address) as client:
        yield SnapshotFeed(client, address, start_s)
