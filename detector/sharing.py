"""Runs jobs that mostly wait as threads of a few child processes, to save each its own memory."""

import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from typing import Any

from detector.isolation import STALL_S, confine, context, listen, serve

JOBS_A_HOST = 34


class _Host:
    def __init__(self) -> None:
        self.jobs = 0
        theirs, self._orders = context.Pipe(duplex=False)
        self._sender = ThreadPoolExecutor(1)
        self.process = context.Process(target=_take_orders, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def start(self, pipe: Connection, job: str, arguments: tuple[object, ...]) -> None:
        """Never waits for a host that hangs or has died. The job's silence then tells of it."""
        self._sender.submit(self._orders.send_bytes, ForkingPickler.dumps((pipe, job, arguments)))

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._sender.shutdown()
        self._orders.close()


_hosts: list[_Host] = []
_seating = threading.Lock()


def shared(job: str, *arguments: object, stall_s: float = STALL_S) -> Generator[Any, None, None]:
    """As `isolated`, but a crash costs all of that process's jobs, and none can be killed alone.

    Once this generator is closed, the job ends at its next message.
    """
    ours, theirs = context.Pipe(duplex=False)
    with ours, _seat() as host:
        with theirs:
            host.start(theirs, job, arguments)
        yield from listen(ours, stall_s)


@contextmanager
def _seat() -> Iterator[_Host]:
    with _seating:
        roomy = (own for own in _hosts if own.jobs < JOBS_A_HOST and own.process.is_alive())
        if (host := next(roomy, None)) is None:
            _hosts.append(host := _Host())
        host.jobs += 1
    try:
        yield host
    finally:
        with _seating:
            host.jobs -= 1
            if not host.jobs:
                _hosts.remove(host)
                host.stop()


def _take_orders(orders: Connection) -> None:
    confine()
    with suppress(EOFError):
        while True:
            threading.Thread(target=serve, args=orders.recv(), daemon=True).start()
