"""Reads from a stored file's location: a path, or a signed URL on S3."""

import time
from functools import cache

import httpx

from detector.errors import InputError
from smokeweb.analysis.messages import StorageAway

PAUSES_S = 0, 1, 2


def read(location: str, offset: int = 0, size: int = -1) -> bytes:
    """Fewer bytes where the file ends."""
    if location.startswith(("http://", "https://")):
        return _fetch(location, f"bytes={offset}-{'' if size < 0 else offset + size - 1}")
    try:
        with open(location, "rb") as file:
            file.seek(offset)
            return file.read(size)
    except OSError as error:
        raise InputError(f"The stored file cannot be read: {error.strerror}.") from error


def _fetch(url: str, span: str) -> bytes:
    for pause_s in PAUSES_S:
        time.sleep(pause_s)
        try:
            response = _client().get(url, headers={"Range": span})
        except httpx.HTTPError:
            continue
        if response.is_success:
            return response.content
        if response.is_client_error:
            raise InputError(f"The stored file cannot be read: S3 answered {response.status_code}.")
    raise StorageAway("The media storage does not answer.")


@cache
def _client() -> httpx.Client:
    return httpx.Client(timeout=5)
