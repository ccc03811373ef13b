"""Files, in the data folder or on S3. Whatever goes wrong with either is an OSError."""

import errno
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.http import HttpRequest

RESERVE_BYTES = 512 * 1024**2
"""Media never takes the last of the disk, since the database may share it."""


class DiskFull(OSError):
    def __str__(self) -> str:
        return "The server's disk has too little free space. Delete some footage and try again."


class StorageDown(OSError):
    def __str__(self) -> str:
        return f"The media storage does not work: {self.args[0]}"


def free_bytes() -> int | None:
    """None on S3."""
    folder = settings.MEDIA_ROOT if settings.MEDIA_ROOT.exists() else settings.DATA_DIR
    return None if settings.S3 else shutil.disk_usage(folder).free


def require_room(size: int) -> None:
    if (free := free_bytes()) is not None and free - size < RESERVE_BYTES:
        raise DiskFull


def save(name: str, content: "File[bytes]") -> str:
    """Returns the name it is kept under, which is new each time: no reader sees half a file."""
    require_room(content.size)
    path = PurePosixPath(name)
    return put(str(path.with_stem(f"{path.stem}-{secrets.token_hex(4)}")), content)


def put(name: str, content: "File[bytes]") -> str:
    with _as_os_errors():
        return default_storage.save(name, content)


@contextmanager
def spooled(request: HttpRequest) -> Iterator["File[bytes]"]:
    """Its body. Held in memory, each of the server's threads would keep that much for good."""
    with _as_os_errors(), tempfile.TemporaryFile() as file:
        shutil.copyfileobj(request, file)
        yield UploadedFile(file, "body", size=file.tell())


def read(file: FieldFile) -> bytes:
    with opened(file.name or "") as content:
        return content.read()


def read_or_nothing(file: FieldFile) -> bytes:
    """For a picture that the caller can do without."""
    with suppress(OSError):
        return read(file)
    return b""


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    if not name:
        raise FileNotFoundError(errno.ENOENT, "No file is stored")
    with _as_os_errors(), default_storage.open(name) as file:
        yield file


def size_of(name: str) -> int:
    with _as_os_errors():
        return default_storage.size(name)


def location_of(name: str) -> str:
    """Where a child process can read it: a path, or a signed URL."""
    return default_storage.url(name) if settings.S3 else default_storage.path(name)


def delete(name: str) -> None:
    """A file that stays behind goes with its folder."""
    with suppress(OSError), _as_os_errors():
        default_storage.delete(name)


def delete_on_commit(*files: FieldFile) -> None:
    for name in filter(None, [file.name for file in files]):
        transaction.on_commit(partial(delete, name))


def delete_folder_on_commit(folder: str) -> None:
    transaction.on_commit(lambda: _delete_folder(folder), robust=True)


def _delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            _delete_folder(f"{folder}/{name}")
        for name in files:
            delete(f"{folder}/{name}")
        delete(folder)  # If it is not empty, a writer is finishing, and removes its own file.


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise StorageDown(error.response.get("Error", {}).get("Code")) from error
    except BotoCoreError as error:
        raise StorageDown(type(error).__name__) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFull from error
        raise
