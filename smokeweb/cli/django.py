"""Django's own commands, and its set-up for the commands that need the database."""

import os
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line
from django.db import OperationalError, connection

from detector.errors import InputError

NEED_TABLES = "createsuperuser", "changepassword"
OPEN_FILES = 10_000
MIGRATION_LOCK = 0x534D4B


def run(words: list[str]) -> int:
    set_up(migrate=words[0] in NEED_TABLES)
    execute_from_command_line(["smokeweb", *words])
    return 0


def set_up(migrate: bool = True) -> None:
    os.umask(0o077)  # The database holds logins, and others may be able to enter its folder.
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from error
    if migrate:
        try:
            _migrate()
        except OperationalError as error:
            raise InputError(f"The database fails: {str(error).splitlines()[0]}") from error


def _migrate() -> None:
    """Processes that start together take turns. The lock goes with the connection."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    connection.close()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error


def allow_many_files() -> None:
    """Each camera holds a few pipes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
