"""Lends database connections to cameras, which would otherwise hold one each for ever.

Unlike a pool it never refuses: cameras that wait for a slow storage must not hold up an alarm.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from smokeweb.outages import DATABASE_AWAY

KEPT, PATIENCE_S = 12, 1

_idle: deque[BaseDatabaseWrapper] = deque()
_turns = threading.Semaphore(KEPT)


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """Stands in for this thread's own. One that fails, or comes out of turn, is then closed."""
    is_in_turn = _turns.acquire(timeout=PATIENCE_S)
    own, lent = connections[DEFAULT_DB_ALIAS], _idle_one() if is_in_turn else _new_one()
    connections[DEFAULT_DB_ALIAS] = lent
    is_kept = is_in_turn
    try:
        yield
    except DATABASE_AWAY:
        is_kept = False
        raise
    finally:
        connections[DEFAULT_DB_ALIAS] = own
        if is_kept:
            _idle.append(lent)
        if is_in_turn:
            _turns.release()
        if not is_kept:
            lent.close()


def _idle_one() -> BaseDatabaseWrapper:
    try:
        return _idle.pop()
    except IndexError:
        return _new_one()


def _new_one() -> BaseDatabaseWrapper:
    (new := connections.create_connection(DEFAULT_DB_ALIAS)).inc_thread_sharing()
    return new
