"""Django's own commands, and its set-up for the commands that need the database."""

import os

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line

from detector.errors import InputError

NEED_TABLES = "createsuperuser", "changepassword"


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
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
