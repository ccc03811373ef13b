import asyncio
import os
import signal
from argparse import Namespace
from contextlib import suppress

from django.conf import settings

from detector.batch import usable_cores
from detector.errors import InputError
from detector.isolation import warm_up
from smokeweb.cli.django import allow_many_files, set_up

STREAMS_A_CORE = 16
ALIVE = "worker-alive"
"""A file in the data folder that is touched every second, for a container's health check."""


def run(arguments: Namespace) -> int:
    if not os.environ.get("REDIS_URL"):
        raise InputError("A worker needs REDIS_URL. Without it, use smokeweb serve.")
    allow_many_files()
    warm_up()
    set_up()
    from smokeweb import runtime
    from smokeweb.analysis import placement

    runtime.this_worker.capacity = arguments.cameras or STREAMS_A_CORE * usable_cores()
    try:
        return asyncio.run(_work())
    finally:
        runtime.stop_workers()
        placement.resign()


async def _work() -> int:
    from smokeweb import push, runtime

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in signal.SIGINT, signal.SIGTERM:
        loop.add_signal_handler(number, stop.set)
    push.use_loop(loop)
    await asyncio.to_thread(runtime.start_workers)
    me = runtime.this_worker
    print(f"The worker {me.name} takes up to {me.capacity:g} streams.", flush=True)
    while not (stop.is_set() or runtime.has_failed()):
        with suppress(OSError):
            (settings.DATA_DIR / ALIVE).touch()
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), 1)
    return int(runtime.has_failed())
