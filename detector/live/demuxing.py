"""Opens a live source in FFmpeg, and puts FFmpeg's errors in our own words."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import av

from detector.errors import InputError
from detector.live import faults
from detector.live.faults import FeedError, LoginRefused
from detector.live.stream import StreamFeed
from detector.sources.container import video_stream

OPEN_TIMEOUT_S, READ_TIMEOUT_S = 5, 4
QUICK_START = {"analyzeduration": "500000", "fpsprobesize": "0", "fflags": "-genpts"}


@contextmanager
def demuxed(
    source: Any, options: dict[str, str], start_s: float, **more: Any
) -> Iterator[StreamFeed]:
    more.setdefault("timeout", (OPEN_TIMEOUT_S, READ_TIMEOUT_S))
    with _in_our_words():
        container = av.open(
            source, "r", options=QUICK_START | options, metadata_errors="replace", **more
        )
    with container:
        try:
            stream = video_stream(container)
        except InputError as error:
            raise FeedError(str(error).replace("The file", "The stream")) from None

        def packets() -> Iterator[av.Packet]:
            with _in_our_words():
                yield from container.demux(stream)

        yield StreamFeed(stream, packets(), start_s)


@contextmanager
def _in_our_words() -> Iterator[None]:
    try:
        yield
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        raise LoginRefused from None
    except av.FFmpegError as error:
        raise FeedError(_cause(error)) from None


def _cause(error: av.FFmpegError) -> str:
    if isinstance(error, av.HTTPNotFoundError):
        return faults.NOT_FOUND
    if isinstance(error, av.HTTPClientError | av.HTTPServerError):
        return "The camera refused the request. Check the path."
    if isinstance(error, av.ExitError) or error.errno == errno.ETIMEDOUT:
        return faults.NO_ANSWER
    if error.errno == errno.ECONNREFUSED:
        return faults.REFUSED
    if isinstance(error, EOFError | ConnectionError):
        return faults.ENDED
    return faults.UNREACHABLE if isinstance(error, OSError) else faults.NOT_VIDEO
