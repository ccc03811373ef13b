"""Hands stored footage to child processes."""

from contextlib import suppress

from detector.errors import InputError
from detector.results import SeekPoint
from smokeweb import storage
from smokeweb.analysis.messages import Piece
from smokeweb.events.models import Recording, Run
from smokeweb.uploads.models import Upload

JOBS = "smokeweb.analysis.child"


def pieces_of(upload: Upload) -> list[Piece]:
    parts = upload.parts.values_list("file", "size")
    return [Piece(storage.location_of(name), size) for name, size in parts]


def pieces_of_recording(recording: Recording) -> list[Piece]:
    if recording.upload:
        return pieces_of(recording.upload)
    with suppress(FileNotFoundError):
        if name := recording.file.name:
            return [Piece(storage.location_of(name), storage.size_of(name))]
    raise InputError("No clip is stored for this event.")


def keyframe_before(run: Run, time_s: float) -> SeekPoint | None:
    stretches = run.stretches.filter(start_s__lte=time_s).order_by("-start_s")
    for points in stretches.values_list("seek_points", flat=True).iterator(chunk_size=4):
        if earlier := [point for point in points if 0 < point[0] <= time_s]:
            return SeekPoint(*earlier[-1])
    return None
