"""Copies every row from one database to another, of whichever kinds they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.models import Model

from smokeweb.environment import SQLITE

ARCHIVE = "archive"
BATCH = 200


def all_models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@contextmanager
def archive_database(path: Path) -> Iterator[str]:
    """The alias of an SQLite file, which is created or migrated to this release."""
    own = connections.configure_settings({"default": {"ENGINE": SQLITE, "NAME": path}})
    connections.settings[ARCHIVE] = own["default"]
    try:
        call_command("migrate", database=ARCHIVE, verbosity=0, interactive=False, skip_checks=True)
        yield ARCHIVE
    finally:
        connections[ARCHIVE].close()
        del connections[ARCHIVE], connections.settings[ARCHIVE]


def copy_rows(source: str, target: str) -> None:
    """Replaces all that the target holds, or nothing. No signal is sent, and no default applied."""
    connection, models = connections[target], all_models()
    tables = [model._meta.db_table for model in models]
    with transaction.atomic(target), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(model: type[Model], source: str, target: str) -> None:
    connection, fields = connections[target], model._meta.local_concrete_fields
    quoted = connection.ops.quote_name
    columns, places = [quoted(field.column or "") for field in fields], ["%s"] * len(fields)
    insert = f"INSERT INTO {quoted(model._meta.db_table)} ({', '.join(columns)})"
    everything = model._base_manager.using(source).order_by()
    rows = everything.values_list(*(field.attname for field in fields)).iterator(BATCH)
    with connection.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            prepared = [
                [
                    field.get_db_prep_save(value, connection)
                    for field, value in zip(fields, row, strict=True)
                ]
                for row in batch
            ]
            cursor.executemany(f"{insert} VALUES ({', '.join(places)})", prepared)
