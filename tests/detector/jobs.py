"""Jobs that misbehave, for the tests of isolation."""

import os
import signal
import time

from detector.errors import InputError


def count(up_to):
    yield from range(up_to)


def refuse():
    yield "started"
    raise InputError("The cause.")


def crash():
    yield "started"
    os.kill(os.getpid(), signal.SIGKILL)


def hang():
    yield os.getpid()
    signal.pause()


def hoard():
    yield len(bytearray(3 * 1024**3))


def tick():
    while True:
        yield os.getpid()
        time.sleep(0.02)
