"""Files, all through Django's default storage."""

import secrets
import shutil
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.fields.files import FieldFile

RESERVE_BYTES = 512 * 1024**2
"""Media never takes the last of the disk, since the database may share it."""


class DiskFull(OSError):
    def __str__(self) -> str:
        return "The server's disk has too little free space. Delete some footage and try again."


def require_room(size: int) -> None:
    folder = settings.MEDIA_ROOT if settings.MEDIA_ROOT.exists() else settings.DATA_DIR
    if shutil.disk_usage(folder).free - size < RESERVE_BYTES:
        raise DiskFull


def save(name: str, content: bytes) -> str:
    """Returns the name it is kept under, which is new each time: no reader sees half a file."""
    require_room(len(content))
    path = PurePosixPath(name)
    unique = path.with_stem(f"{path.stem}-{secrets.token_hex(4)}")
    return default_storage.save(str(unique), ContentFile(content))


def delete_on_commit(*files: FieldFile) -> None:
    for name in filter(None, [file.name for file in files]):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)


def delete_folder_on_commit(folder: str) -> None:
    transaction.on_commit(lambda: _delete_folder(folder))


def _delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            _delete_folder(f"{folder}/{name}")
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        with suppress(OSError):  # Not empty: a writer is finishing, and removes its own file.
            default_storage.delete(folder)
