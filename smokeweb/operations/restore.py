"""Fills an empty installation from a backup. The rows go in last, and all at once."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from detector.errors import InputError
from smokeweb import storage, vault
from smokeweb.alerts.models import Rule
from smokeweb.analysis.models import Worker
from smokeweb.cameras.models import Camera
from smokeweb.operations.backup import KEY, MEDIA, ROWS
from smokeweb.operations.copying import archive_database, copy_rows
from smokeweb.sites.models import Site


def restore(path: Path) -> int:
    """Returns how many files it held."""
    if User.objects.exists() or Site.objects.exists():
        raise InputError("This database has users or sites already. Restore into an empty one.")
    if Worker.objects.live().exists():
        raise InputError("A server or worker is running on this database. Stop it first.")
    try:
        with (
            ZipFile(path) as archive,
            tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch,
        ):
            return _restore(archive, Path(archive.extract(ROWS, scratch)))
    except (BadZipFile, KeyError, sqlite3.DatabaseError) as error:
        raise InputError(f"{path} is not a backup of smokeweb, or is damaged: {error}") from error


def _restore(archive: ZipFile, rows: Path) -> int:
    _refuse_if_newer(rows)
    key = archive.read(KEY).decode()
    files = [name for name in archive.namelist() if name.startswith(MEDIA)]
    for entry in files:
        storage.delete(name := entry.removeprefix(MEDIA))  # From a restore that broke off.
        storage.put(name, ContentFile(archive.read(entry)))
    with archive_database(rows) as alias, transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        copy_rows(alias, "default")
        if not os.environ.get("SMOKEWEB_SECRET_KEY"):
            (settings.DATA_DIR / KEY).write_text(key)
        elif key != settings.SECRET_KEY:
            _reseal(key)
    return len(files)


def _refuse_if_newer(rows: Path) -> None:
    with closing(sqlite3.connect(rows)) as database:
        applied = set(database.execute("SELECT app, name FROM django_migrations"))
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise InputError("The backup is from a later release. Upgrade smokeweb first.")


def _reseal(old_key: str) -> None:
    for rows in Camera.objects.all(), Rule.objects.all():
        for pk, sealed in rows.values_list("pk", "sealed"):
            if opened := vault.unseal(sealed, old_key):
                rows.filter(pk=pk).update(sealed=vault.seal(opened))
