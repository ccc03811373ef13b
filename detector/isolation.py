"""Runs a job that decodes in a child process, so that a hang or a crash costs that job alone."""

import multiprocessing
import multiprocessing.forkserver
import os
import pkgutil
import resource
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from detector.errors import InputError

MEMORY_CAP_BYTES = 2 * 1024**3
STALL_S = 30.0
TICK_S = 0.25

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(["detector.preload"])


class JobDied(InputError):
    """The child crashed, hung or ran out of memory."""


def warm_up() -> None:
    """Starts loading the libraries now, ahead of the first job."""
    multiprocessing.forkserver.ensure_running()


def isolated(job: str, *arguments: object, stall_s: float = STALL_S) -> Generator[Any, None, None]:
    """Yields what the generator function `job` ("module:name") yields, and raises its InputError.

    While the child is silent this yields None every TICK_S, so that the caller can give up.
    Closing this generator kills the child. The job is named, not passed, so that the caller need
    not import a decoder. Arguments travel by pipe and never show in a process list.
    """
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_serve_alone, args=(theirs, job, arguments), daemon=True)
    child.start()
    theirs.close()
    try:
        yield from listen(ours, stall_s)
    finally:
        child.kill()
        child.join()
        ours.close()


def last_message(job: str, *arguments: object) -> Any:
    """Runs a short job to its end, and returns the last thing that it yielded."""
    return deque((m for m in isolated(job, *arguments) if m is not None), maxlen=1)[0]


def listen(pipe: Connection, stall_s: float) -> Generator[Any, None, None]:
    silent_s = 0.0
    while True:
        if not pipe.poll(TICK_S):
            if (silent_s := silent_s + TICK_S) >= stall_s:
                raise JobDied(f"The decoder stopped responding for {stall_s:.0f} s.")
            yield None
            continue
        try:
            silent_s, message = 0.0, pipe.recv()
        except (EOFError, OSError):
            raise JobDied("The decoder crashed.") from None
        if isinstance(message, StopIteration):
            return
        if isinstance(message, InputError):
            raise message
        yield message


def _serve_alone(pipe: Connection, job: str, arguments: tuple[object, ...]) -> None:
    confine()
    serve(pipe, job, arguments)


def serve(pipe: Connection, job: str, arguments: tuple[object, ...]) -> None:
    ending: Exception = StopIteration()
    try:
        for message in pkgutil.resolve_name(job)(*arguments):
            pipe.send(message)
    except InputError as error:
        ending = error
    except MemoryError:
        ending = JobDied(f"Decoding needed more than {MEMORY_CAP_BYTES >> 30} GB of memory.")
    except BrokenPipeError:
        return
    except Exception as error:
        # The stack without the message, which may quote a camera's address and its password.
        print(*traceback.format_tb(error.__traceback__), type(error), sep="", file=sys.stderr)
        ending = JobDied(f"The analysis stopped on an internal error ({type(error).__name__}).")
    with pipe, suppress(BrokenPipeError):
        pipe.send(ending)


def confine() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then kills us.
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if ceiling == resource.RLIM_INFINITY and sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    # Native libraries chatter on descriptor 2. Python's own errors keep a copy of it.
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
