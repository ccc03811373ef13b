"""Where the workers and the channel layer run: in threads of the server's own process."""

import asyncio
import logging
import os
import threading
import time
from typing import Any

from channels.layers import get_channel_layer

from detector.batch import usable_cores
from smokeweb.celery import app, build_app

MAX_CAMERAS = 500
HAND_BACK_S = 5

stopping = threading.Event()
"""Set as the process shuts down. Long tasks watch it, and hand their work back."""

_loop: asyncio.AbstractEventLoop | None = None
_workers: list[threading.Thread] = []


def threads_by_queue() -> dict[str, int]:
    """A task only supervises a child process, so a thread each is enough."""
    uploads = max(2, usable_cores())
    return {"cameras": MAX_CAMERAS, "uploads": uploads, "probes": 2, "retraining": 1, "upkeep": 1}


def start_workers(loop: asyncio.AbstractEventLoop) -> None:
    """`loop` is the one that serves the websockets."""
    from celery.beat import Service

    global _loop
    _loop = loop
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    for queue, threads in threads_by_queue().items():
        # Workers that share an app would share its choice of queues.
        worker = build_app().WorkController(
            pool_cls="threads", concurrency=threads, queues=[queue], hostname=f"{queue}@embedded",
            without_heartbeat=True, without_mingle=True, without_gossip=True,
        )  # fmt: skip
        _workers.append(threading.Thread(target=worker.start, name=queue, daemon=True))
    _workers.append(threading.Thread(target=Service(app).start, name="beat", daemon=True))
    for thread in _workers:
        thread.start()


def stop_workers() -> None:
    """Lets tasks hand their work back, and sees to it that the process then ends."""
    from celery.worker.state import active_requests

    stopping.set()
    deadline = time.monotonic() + HAND_BACK_S
    while active_requests and time.monotonic() < deadline:
        time.sleep(0.05)
    logging.getLogger("celery").setLevel(logging.CRITICAL + 1)  # Its threads fail as Python exits.
    # A request that was under way waits for the stopped event loop, and Python waits for it.
    watchdog = threading.Timer(1, os._exit, [0])
    watchdog.daemon = True
    watchdog.start()


def workers_are_running() -> bool:
    return bool(_workers) and all(thread.is_alive() for thread in _workers)


def publish(group: str, message: dict[str, Any]) -> None:
    """Sends to a Channels group from any thread. Outside the server nobody is listening."""
    # The in-memory layer's queues belong to the server's loop, and wake it only from within.
    if _loop and not stopping.is_set():
        asyncio.run_coroutine_threadsafe(get_channel_layer().group_send(group, message), _loop)
