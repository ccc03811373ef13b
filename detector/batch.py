"""Analyses many inputs side by side, each in a process of its own."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from detector.isolation import JobDied, isolated
from detector.requests import Request
from detector.results import Result
from detector.weights import Weights

DETECT = "detector.files:analyse"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def detect_many(
    requests: Sequence[Request],
    jobs: int,
    advance: Callable[[float], None] = lambda share: None,
    job: str = DETECT,
) -> Iterator[Result]:
    """Results in the order given. `advance` hears of each share of an input as it is read."""
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(lambda request: _detect(job, request, advance, abandoned), requests)
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _detect(
    job: str, request: Request, advance: Callable[[float], None], abandoned: threading.Event
) -> Result:
    done = 0.0
    try:
        with closing(isolated(job, request)) as messages:
            for message in messages:
                if isinstance(message, Result):
                    return message
                if abandoned.is_set():
                    break
                if message is not None:
                    advance(message - done)
                    done = message
        raise JobDied("The analysis was interrupted.")
    except JobDied as error:
        version = Weights.load(request.detector, request.weights).version
        return Result(request.path, request.detector, version, error=str(error))
    finally:
        advance(1 - done)
