"""Analyses a file or a folder of pictures."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from detector.analysis import Analysis
from detector.annotation import annotated_steps
from detector.errors import InputError
from detector.methods import DEFAULT
from detector.methods.registry import load_method
from detector.requests import Request
from detector.results import Result
from detector.sensitivity import DEFAULT_SENSITIVITY
from detector.sources.paths import open_path
from detector.spreadsheet import result_csv
from detector.watcher import Look

PROGRESS_EVERY_S = 0.1


def detect(
    path: str | os.PathLike[str],
    detector: str = DEFAULT,
    *,
    sensitivity: str = DEFAULT_SENSITIVITY,
    interval_s: float | None = None,
    weights: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Result:
    """Finds smoke in a video, or in a folder of pictures taken `interval_s` apart.

    Footage that cannot be read gives the outcome "failed", with the cause in `error`.
    `weights` is a folder that `smokeweb train` wrote. `out` is a folder for an annotated clip,
    the VCIs and CSVs.
    """
    weights, out = (None if folder is None else Path(folder) for folder in (weights, out))
    request = Request(os.fspath(path), detector, interval_s, weights, out, sensitivity)
    with one_thread():
        for message in analyse(request):
            if isinstance(message, Result):
                result = message
    return result


def analyse(
    request: Request, notice: Callable[[Look], None] = lambda look: None
) -> Iterator[float | Result]:
    """Yields the share read from time to time, and last the result."""
    method = load_method(request.detector, request.weights)
    try:
        with open_path(Path(request.path), request.interval_s) as source:
            analysis = Analysis(source, method, request.sensitivity)
            due = time.monotonic()
            steps = annotated_steps(analysis, request.out) if request.out else analysis.steps()
            for _, look in steps:
                if look:
                    notice(look)
                if (now := time.monotonic()) >= due:
                    due = now + PROGRESS_EVERY_S
                    yield source.progress
            result = analysis.result(request.path)
        if request.out:
            (request.out / "events.csv").write_bytes(result_csv(result).encode(errors="replace"))
    except (InputError, OSError) as error:
        result = Result(request.path, method.name, method.version, error=str(error))
    yield result


@contextmanager
def one_thread() -> Iterator[None]:
    """On pictures this small, thread pools burn more CPU than they save."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(threads)
