"""Footage as H.264 for browsers. Only the spans that someone watches are transcoded."""

import threading
from contextlib import suppress

from django.db import IntegrityError

from detector.batch import usable_cores
from detector.errors import InputError
from detector.isolation import last_message
from smokeweb import storage
from smokeweb.analysis import recorder
from smokeweb.analysis.footage import JOBS, keyframe_before, pieces_of_recording
from smokeweb.events.models import Event, Excerpt, Run

SEGMENT_S = 3
CLIP_LEAD_S, CLIP_AFTER_S = 10, 20

_transcoders = threading.Semaphore(max(2, usable_cores()))


def segment(run: Run, number: int) -> bytes:
    """A fragmented MP4 that stands alone, for Media Source Extensions."""
    return _excerpt(run, number * SEGMENT_S, (number + 1) * SEGMENT_S, fragment=True)


def event_clip(event: Event) -> bytes:
    return span(event.run, clip_start_s(event), event.alarm_s + CLIP_AFTER_S)


def clip_start_s(event: Event) -> float:
    return 0 if event.camera_id else max(0.0, event.alarm_s - CLIP_LEAD_S)


def span(run: Run, start_s: float, end_s: float) -> bytes:
    """An MP4 file of its own."""
    return _excerpt(run, start_s, end_s, fragment=False)


def _excerpt(run: Run, start_s: float, end_s: float, fragment: bool) -> bytes:
    try:
        return _kept_or_transcoded(run, start_s, end_s, fragment)
    except InputError:
        # A camera's clip may have been replaced by a longer one meanwhile.
        newer = Run.objects.filter(pk=run.pk).exclude(recording__file=run.recording.file.name)
        if not (run_now := newer.first()):
            raise
        return _kept_or_transcoded(run_now, start_s, end_s, fragment)


def _kept_or_transcoded(run: Run, start_s: float, end_s: float, fragment: bool) -> bytes:
    recording = run.recording
    if recording.camera_id:  # Its clip is replaced by a longer one, which must not match this span.
        end_s = min(end_s, run.seconds)
    key = {"recording": recording, "start_s": start_s, "end_s": end_s, "is_fragment": fragment}
    if kept := Excerpt.objects.filter(**key).first():
        with suppress(FileNotFoundError):
            return storage.read(kept.file)
    pieces, point = pieces_of_recording(recording), keyframe_before(run, start_s)
    with _transcoders:
        content: bytes = last_message(
            f"{JOBS}.transcode:transcode", pieces, point, start_s, end_s, fragment
        )
    # Keeping it only saves time, so a full disk or a deleted recording is no reason to fail.
    with suppress(IntegrityError), recorder.recording() as writer:
        if name := writer.file(f"{recording.folder}/excerpt.mp4", content):
            Excerpt.objects.create(file=name, **key)
    return content
