"""Living through a database that is away, or a process that hangs in a transaction."""

import logging
import time
from typing import Any

from django.db import InterfaceError, InternalError, OperationalError
from django.db.backends.signals import connection_created
from django.dispatch import receiver

DATABASE_AWAY = OperationalError, InterfaceError, InternalError
"""The last is how PostgreSQL ends a transaction that stood still."""
IDLE_TRANSACTION_S = 8
LOG_EVERY_S = 10


@receiver(connection_created)
def _limit_idle_transactions(connection: Any, **_: Any) -> None:
    """A worker that hangs would otherwise hold its rows, and so its cameras, for ever."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_S}s'")


class BriefOutages(logging.Filter):
    """Every task and request fails while the database is away. One line now and then says so."""

    _due_s = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not isinstance(error := getattr(error, "exc", error), DATABASE_AWAY):
            return True
        record.msg, record.args, record.exc_info = "The database fails: %s", (error,), None
        if is_due := time.monotonic() >= self._due_s:
            self._due_s = time.monotonic() + LOG_EVERY_S
        return is_due
