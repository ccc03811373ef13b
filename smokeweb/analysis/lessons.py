"""Gathers a site's labels for retraining, and works out from their footage what is missing."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial

from django.db import IntegrityError
from django.db.models.fields.files import FieldFile

from detector.errors import InputError
from detector.isolation import isolated
from detector.results import Box
from detector.retraining import MOST_PLACES
from detector.sensitivity import ALARM_SCORES
from detector.weights import shipped_version
from smokeweb import storage
from smokeweb.analysis.footage import JOBS, keyframe_before, pieces_of_recording
from smokeweb.analysis.messages import LabelledFootage, LessonFiles, StoredCase
from smokeweb.analysis.recorder import recording
from smokeweb.events.models import Label, Verdict
from smokeweb.learning.models import Lesson
from smokeweb.learning.places import places_of
from smokeweb.learning.versions import teaching_labels

LEAD_S = 10
"""Footage from before a label, for the detector's history."""


def labels_of(site_id: int, detector: str) -> list[Label]:
    related = "lesson", "event__run", "recording__camera", "recording__upload"
    return list(teaching_labels(site_id, detector).select_related(*related))


def cases_of(labels: list[Label], tick: Callable[[float], None]) -> Iterator[StoredCase]:
    """Leaves out labels whose footage is gone. `tick` hears often of the share that is done."""
    places = places_of(labels)
    drilled: set[int] = set()
    # The first label of a place comes first, since it already has the place's drills.
    false_alarms = [label for label in labels if label.verdict == Verdict.FALSE_ALARM]
    wanted = set(list(dict.fromkeys(places[label.pk] for label in false_alarms))[:MOST_PLACES])
    for index, label in enumerate(reversed(labels)):
        place, share = places[label.pk], index / len(labels)
        needs_drills = place in wanted and place not in drilled
        missing = not _trace(label), needs_drills and not _drills(label)
        if any(missing):
            _prepare(label, *missing, partial(tick, share))
        if trace := _trace(label):
            drills = _drills(label) if needs_drills else None
            drilled |= {place} if drills else set()
            score = ALARM_SCORES[label.detector][label.recording.source.sensitivity]
            is_smoke = label.verdict == Verdict.SMOKE
            yield StoredCase(
                label.pk, is_smoke, place, score, Box(*label.box), _location(trace), drills
            )


def _lesson(label: Label) -> Lesson | None:
    lesson = getattr(label, "lesson", None)
    return lesson if lesson and lesson.base_model == shipped_version(label.detector) else None


def _trace(label: Label) -> FieldFile | None:
    """An event's own trace is what the detector really saw, with all the history that it had."""
    lesson, event = _lesson(label), label.event
    if lesson and lesson.trace:
        return lesson.trace
    return (
        (event.trace or None)
        if event and event.run.base_model == shipped_version(label.detector)
        else None
    )


def _drills(label: Label) -> tuple[str, str] | None:
    lesson = _lesson(label)
    is_drilled = lesson and lesson.taught_drill and lesson.tested_drill
    return (
        (_location(lesson.taught_drill), _location(lesson.tested_drill))
        if lesson and is_drilled
        else None
    )


def _location(file: FieldFile) -> str:
    return storage.location_of(file.name or "")


def _prepare(label: Label, trace: bool, drills: bool, tick: Callable[[], None]) -> None:
    files = LessonFiles()
    with suppress(InputError, IntegrityError):
        job = f"{JOBS}.lessons:prepare", _footage(label), trace, drills
        with closing(isolated(*job)) as messages:
            for message in messages:
                files = message or files
                tick()
        _keep(label, files)


def _footage(label: Label) -> LabelledFootage:
    footage, run = label.recording, label.recording.run
    point = keyframe_before(run, label.start_s - LEAD_S) if run else None
    span = label.start_s, label.end_s
    return LabelledFootage(
        label.detector, pieces_of_recording(footage), point, footage.pace, *span, Box(*label.box)
    )


def _keep(label: Label, files: LessonFiles) -> None:
    with recording() as recorder:
        if not (lesson := _lesson(label)):
            Lesson.objects.filter(label=label).delete()
            lesson = label.lesson = Lesson.objects.create(
                label=label, base_model=shipped_version(label.detector)
            )
        for field, content in asdict(files).items():
            name = f"{label.recording.folder}/{field}.{'jpg' if field == 'picture' else 'npz'}"
            if content:
                recorder.attach(lesson, field, name, content)
