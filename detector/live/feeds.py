from contextlib import AbstractContextManager

from detector.live.address import Address
from detector.live.demo import open_demo
from detector.live.feed import Feed
from detector.live.http_streams import open_http_stream
from detector.live.rtsp import open_rtsp
from detector.live.snapshots import open_snapshots


def open_feed(address: Address, start_s: float) -> AbstractContextManager[Feed]:
    """Connects, or raises FeedError. The frames' times count on from `start_s`."""
    if address.kind == "demo":
        return open_demo(start_s)
    if address.kind == "snapshot":
        return open_snapshots(address, start_s)
    opener = open_rtsp if address.parts.scheme.startswith("rtsp") else open_http_stream
    return opener(address, start_s)
