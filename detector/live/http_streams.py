"""MJPEG, HLS and other video over HTTP. httpx fetches, and FFmpeg opens nothing by itself."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import httpx

from detector.live import http
from detector.live.address import Address
from detector.live.demuxing import OPEN_TIMEOUT_S, demuxed
from detector.live.faults import FeedError
from detector.live.stream import StreamFeed

PLAIN = {
    "format_whitelist": "mpjpeg,mjpeg,mpegts,flv,mov,matroska,h264,hevc",
    "protocol_whitelist": "none",
}
HLS = {
    "format_whitelist": "hls,mpegts,mov,aac",
    "protocol_whitelist": "none",
    "live_start_index": "-1",
    "http_persistent": "0",
    "http_multiple": "0",
    "http_seekable": "0",
}
SEGMENT_TIMEOUT_S = 12


class _Body:
    """A response as a file that hands on each piece as it arrives. An error ends it."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, b""

    def read(self, size: int) -> bytes:
        try:
            data = self._rest or next(self._chunks, b"")
        except httpx.HTTPError as error:
            raise http.explained(error) from None
        self._rest = data[size:]
        return data[:size]


@contextmanager
def open_http_stream(address: Address, start_s: float) -> Iterator[StreamFeed]:
    with (
        http.camera_client(address) as client,
        http.get(client, address.parts.geturl()) as response,
    ):
        kind = response.headers.get("Content-Type", "").lower()
        if kind.startswith("image/"):
            raise FeedError("This address gives single pictures. Add it as a snapshot camera.")
        chunks = response.iter_raw()
        first = next(chunks, b"")
        if first.lstrip(b"\xef\xbb\xbf").startswith(b"#EXT"):
            source = _hls(client, str(response.url), start_s)
        else:
            form = "mpjpeg" if kind.startswith("multipart/") else None
            source = demuxed(_Body(chain([first], chunks)), PLAIN, start_s, format=form)
        with source as feed:
            yield feed


@contextmanager
def _hls(client: httpx.Client, url: str, start_s: float) -> Iterator[StreamFeed]:
    def fetch(url: str, flags: int, options: dict[str, str]) -> io.BytesIO:
        with http.get(client, url) as response:
            return io.BytesIO(http.whole_body(response.iter_bytes()))

    timeout = OPEN_TIMEOUT_S, SEGMENT_TIMEOUT_S
    with demuxed(url, HLS, start_s, format="hls", io_open=fetch, timeout=timeout) as feed:
        yield feed
