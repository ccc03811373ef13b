"""A backup is a zip: the rows as an SQLite file, every file that they name, and the secret key.

That file has Django's record of its migrations, so any later release can bring it up to date.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.models import FileField

from detector.errors import InputError
from smokeweb import storage
from smokeweb.operations.copying import all_models, archive_database, copy_rows

ROWS, KEY, MEDIA = "rows.sqlite3", "secret_key", "media/"


def back_up(path: Path) -> tuple[int, list[str]]:
    """The server may be running. Returns how many files it holds, and those that were gone."""
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        rows, draft = Path(scratch, ROWS), Path(scratch, "draft.zip")
        _snapshot(rows)
        with archive_database(rows) as alias, ZipFile(draft, "w") as archive:
            archive.write(rows, ROWS, ZIP_DEFLATED)
            archive.writestr(KEY, settings.SECRET_KEY)
            gone = [name for name in _files_named_in(alias) if not _add(name, archive)]
            count = len(archive.infolist()) - 2
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(path)
    return count, gone


def _snapshot(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        return
    with archive_database(path) as alias, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        copy_rows("default", alias)


def _files_named_in(alias: str) -> Iterator[str]:
    """The newest first, since a running server replaces those of an open event."""
    for model in sorted(all_models(), key=lambda model: model._meta.model_name != "event"):
        for field in model._meta.local_fields:
            if isinstance(field, FileField):
                names = model._default_manager.using(alias).values_list(field.name, flat=True)
                yield from filter(None, names.iterator())


def _add(name: str, archive: ZipFile) -> bool:
    try:
        with storage.opened(name) as file, archive.open(MEDIA + name, "w") as entry:
            shutil.copyfileobj(file, entry)
    except FileNotFoundError:
        return False
    return True
