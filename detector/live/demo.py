"""A camera that plays the synthetic sample: a quiet yard, with a fire every few minutes."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, cycle
from pathlib import Path

import av

from detector.live.stream import StreamFeed
from detector.sources.container import open_container, video_stream
from detector.synthetic.sample import FIRE, FPS, write_sample

QUIET_S, SECONDS = 8, 24
QUIET_LAPS = 20


@contextmanager
def open_demo(start_s: float) -> Iterator[StreamFeed]:
    with tempfile.NamedTemporaryFile(suffix=".mp4") as file:
        write_sample(Path(file.name), [replace(FIRE, onset_s=QUIET_S)], SECONDS)
        with open(file.name, "rb") as clip, open_container(clip) as container:
            stream = video_stream(container)
            lap = [packet for packet in container.demux(stream) if packet.size]
            packets = cycle(chain(lap, lap[: QUIET_S * FPS] * QUIET_LAPS))
            yield StreamFeed(stream, _in_real_time(packets), start_s)


def _in_real_time(packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
    start_s = time.monotonic()
    for index, packet in enumerate(packets):
        time.sleep(max(0, start_s + index / FPS - time.monotonic()))
        packet.pts = packet.dts = round(index / FPS / (packet.time_base or 1))
        yield packet
