"""Hands stored footage to child processes."""

from collections import deque
from typing import Any

from django.core.files.storage import default_storage

from detector.isolation import isolated
from smokeweb.analysis.messages import Piece
from smokeweb.uploads.models import Upload

JOBS = "smokeweb.analysis.child"


def pieces_of(upload: Upload) -> list[Piece]:
    parts = upload.parts.values_list("file", "size")
    return [Piece(default_storage.path(name), size) for name, size in parts]


def outcome_of(job: str, *arguments: object) -> Any:
    """Runs a short job to its end, and returns the last thing that it yielded."""
    messages = (message for message in isolated(f"{JOBS}.{job}", *arguments) if message is not None)
    return deque(messages, maxlen=1)[0]
