"""Records what a camera's child found. An alarm is written whether or not the lease still holds."""

from datetime import UTC, datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from detector.results import Box
from smokeweb import storage
from smokeweb.alerts import smoke
from smokeweb.analysis.messages import Alarm, SavedClip, UsualView, blind_s
from smokeweb.analysis.recorder import Recorder, recording
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event, Recording, Run
from smokeweb.signals import announce

PICTURES_S, CLIP_S = 1, 6
"""An alarm waits no longer for the storage, and a clip no longer than its camera's lease."""


def record_alarm(camera: Camera, alarm: Alarm) -> None:
    """The event and its alerts, in one transaction."""
    with recording(PICTURES_S) as recorder:
        # Two workers may both be writing, if one of them hung and has come back.
        Camera.objects.filter(pk=camera.pk).select_for_update(no_key=True).get()
        is_known = Run.objects.filter(pk=alarm.run_id).exists()
        twin = None if is_known else _twin_of(camera, alarm)
        event = _extended(twin, alarm) if twin else _write(camera, alarm, recorder)
        smoke.consider(event, alarm.evidence.frame_jpeg, is_new=not (is_known or twin))


def _extended(event: Event, alarm: Alarm) -> Event:
    found = alarm.evidence.event
    event.ended_at = max(event.ended_at, _moment(alarm, found.end_s))
    event.box = max(event.box, found.box, key=lambda box: Box(*box).area)
    event.is_open = alarm.is_open
    event.save(update_fields=["ended_at", "box", "is_open"])
    announce(Event, event.pk, event.site_id)
    return event


def _write(camera: Camera, alarm: Alarm, recorder: Recorder) -> Event:
    origin = {"site_id": camera.site_id, "camera": camera, "started_at": _moment(alarm, 0)}
    footage, _ = Recording.objects.get_or_create(origin | {"pace": alarm.pace}, pk=alarm.run_id)
    setup = {"outcome": "smoke", "watch": alarm.watch, **alarm.setup._asdict()}
    run, _ = footage.runs.get_or_create(defaults=setup, pk=alarm.run_id)
    box = alarm.evidence.event.box
    bearing = camera.bearing_at((box.x0 + box.x1) / 2)
    return recorder.event(run, alarm.evidence, bearing=bearing, is_open=alarm.is_open)


def _twin_of(camera: Camera, alarm: Alarm) -> Event | None:
    """The same plume, as another process saw it: one that has died, or that took over."""
    found = alarm.evidence.event
    start, end = _moment(alarm, found.start_s), _moment(alarm, found.end_s)
    blind = timedelta(seconds=blind_s(camera.interval_s))
    is_at_once = Q(ended_at__gte=start) | Q(is_open=True, ended_at__gte=start - blind)
    others = camera.events.filter(is_at_once, started_at__lte=end + blind * alarm.is_open)
    return next(
        (own for own in others.exclude(run__watch=alarm.watch) if own.touches(found.box)), None
    )


def _moment(alarm: Alarm, time_s: float) -> datetime:
    return datetime.fromtimestamp(alarm.started_at + time_s * alarm.pace, UTC)


def close_abandoned() -> None:
    """Events whose process died, and that the next did not see again."""
    now = timezone.now()
    # Unordered, or SQLite would walk all events by time instead of the few that are open.
    for event in Event.objects.filter(is_open=True).order_by().select_related("camera"):
        camera = event.camera
        assert camera
        # Twice, so that a living process has closed it first.
        if now - event.ended_at > 2 * timedelta(seconds=blind_s(camera.interval_s)):
            Event.objects.filter(pk=event.pk, ended_at=event.ended_at).update(is_open=False)


def record_clip(clip: SavedClip) -> None:
    if not (run := Run.objects.select_related("recording").filter(pk=clip.run_id).first()):
        return
    # Before the transaction, since a clip may take long to reach S3.
    name = Recorder(CLIP_S).file(f"{run.recording.folder}/clip.nut", clip.content)
    if not name:
        return
    with recording() as recorder:
        recorder.new_files.append(name)
        storage.delete_on_commit(run.recording.file)
        Recording.objects.filter(pk=run.recording_id).update(file=name)
        Run.objects.filter(pk=run.pk).update(seconds=clip.scores.end_s)
        run.stretches.all().delete()
        recorder.scores(run, [clip.scores])
        for event in run.events.all():
            announce(Event, event.pk, event.site_id)


def record_view(camera: Camera, view: UsualView) -> None:
    with recording() as recorder:
        recorder.attach(camera, "usual_view", f"cameras/{camera.pk}/view.png", view.png)


def usual_view(camera: Camera) -> bytes | None:
    """Only ignored areas need the view to outlast a restart."""
    return (storage.read_or_nothing(camera.usual_view) or None) if camera.ignored_blocks else None
