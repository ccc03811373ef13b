"""Progress bars on standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich import progress
from rich.console import Console

from detector.batch import DETECT, detect_many
from detector.requests import Request
from detector.results import Result

T = TypeVar("T")


def track(items: Sequence[T], description: str, /) -> Iterable[T]:
    return progress.track(items, description, console=Console(stderr=True))


def detect_with_bar(requests: Sequence[Request], jobs: int, job: str = DETECT) -> Iterator[Result]:
    """The bar steps aside while the caller prints, since both may share a terminal."""
    console = Console(stderr=True)
    with progress.Progress(
        console=console, transient=True, redirect_stdout=False, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Analysing", total=len(requests))
        for result in detect_many(requests, jobs, lambda share: bar.advance(task, share), job):
            bar.stop()
            yield result
            bar.start()
