"""Tries a camera's address once, for the Test button."""

import time
from collections.abc import Iterator
from contextlib import suppress

from detector.evidence import FRAME_PX, to_jpeg
from detector.live import tls
from detector.live.address import Address, Trial
from detector.live.faults import FeedError, Untrusted
from detector.live.feeds import open_feed
from detector.live.monitor import Monitor
from detector.methods.registry import load_method

MEASURE_S = 3
FIRST_PICTURE_S = 15


def try_camera(address: Address, detector: str) -> Iterator[Trial]:
    try:
        yield _measure(address, detector)
    except FeedError as error:
        trial = Trial(error=str(error))
        if isinstance(error, Untrusted):
            with suppress(OSError):
                shown = tls.shown_certificate(address)
                trial = Trial(str(error), certificate=shown, fingerprint=tls.fingerprint(shown))
        yield trial


def _measure(address: Address, detector: str) -> Trial:
    is_stream = address.kind != "snapshot"
    monitor = Monitor(method := load_method(detector), None, is_stream)
    first = None
    deadline_s = time.monotonic() + FIRST_PICTURE_S
    with open_feed(address, 0) as feed:
        cpu_s = time.process_time()
        for frame in feed.frames(method.proposer.looks_per_s):
            if frame and not frame.damaged:
                if first is None and is_stream:
                    cpu_s = time.process_time()
                first = first or frame
                monitor.see(frame)
                if not is_stream or frame.time_s - first.time_s >= MEASURE_S:
                    share = (time.process_time() - cpu_s) / (
                        frame.time_s - first.time_s or address.interval_s or 1
                    )
                    return Trial(None, to_jpeg(frame.fitted(FRAME_PX)), feed.description, share)
            if time.monotonic() > deadline_s:
                break
    raise FeedError(f"The camera sent no usable video within {FIRST_PICTURE_S} s.")
