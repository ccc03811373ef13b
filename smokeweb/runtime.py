"""Runs Celery's workers as threads of this process. A task only supervises a child process."""

import logging
import os
import secrets
import socket
import threading
import time
from dataclasses import dataclass

from detector.batch import usable_cores
from smokeweb.celery import app, build_app, enqueue, own_queues

MOST_CAMERAS = 500
"""For one process."""
UNLIMITED = 10**6
"""As a capacity: all that its threads allow."""
HAND_BACK_S = 5

stopping = threading.Event()
"""Set as the process shuts down. Long tasks watch it, and hand their work back."""


@dataclass
class Identity:
    """Who this process is among the workers."""

    name: str = f"{socket.gethostname()[:80]}-{secrets.token_hex(2)}"
    capacity: float = UNLIMITED


this_worker = Identity()
_threads: list[threading.Thread] = []


def threads_by_queue() -> dict[str, int]:
    many = {"cameras": MOST_CAMERAS, "alerts": 200, "mqtt": 200, "probes": 2}
    single = "placement", "review", "upkeep", "heartbeat", "tidying", "retraining"
    return many | {"uploads": max(2, usable_cores())} | dict.fromkeys(single, 1)


def start_workers() -> None:
    from celery.beat import Scheduler, Service

    os.environ["CELERY_SKIP_CHECKS"] = "1"
    for queue, threads in threads_by_queue().items():
        # Workers that shared an app would share its choice of queues, and its event loop.
        worker = build_app(queue).WorkController(
            pool_cls="threads", concurrency=threads, queues=[queue], use_eventloop=False,
            hostname=f"{queue}@{this_worker.name}",
            without_heartbeat=True, without_mingle=True, without_gossip=True,
        )  # fmt: skip
        _threads.append(threading.Thread(target=worker.start, name=queue, daemon=True))
        own_queues.add(queue)
    beat = Service(app, scheduler_cls=Scheduler)  # The default one keeps a file.
    _threads.append(threading.Thread(target=beat.start, name="beat", daemon=True))
    for thread in _threads:
        thread.start()
    enqueue("place_cameras")


def stop_workers() -> None:
    """Lets tasks hand their work back, and sees to it that the process then ends."""
    from celery.worker.state import active_requests

    status = int(has_failed())
    stopping.set()
    deadline = time.monotonic() + HAND_BACK_S
    while active_requests and time.monotonic() < deadline:
        time.sleep(0.05)
    logging.getLogger("celery").setLevel(logging.CRITICAL + 1)  # Its threads fail as Python exits.
    # A request that was under way waits for the stopped event loop, and Python waits for it.
    watchdog = threading.Timer(1, os._exit, [status])
    watchdog.daemon = True
    watchdog.start()


def has_failed() -> bool:
    """Whether one of this process's workers has died."""
    return not all(thread.is_alive() for thread in _threads)
