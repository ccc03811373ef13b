"""Records what a camera's child found. An alarm is written whether or not the lease still holds."""

from contextlib import suppress
from datetime import UTC, datetime

from smokeweb.analysis.messages import Alarm, SavedClip, UsualView
from smokeweb.analysis.recorder import recording
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event, Recording, Run
from smokeweb.signals import announce


def record_alarm(camera: Camera, alarm: Alarm) -> None:
    started_at = datetime.fromtimestamp(alarm.started_at, UTC)
    box = alarm.evidence.event.box
    with recording() as recorder:
        footage, _ = Recording.objects.get_or_create(
            {
                "site_id": camera.site_id,
                "camera": camera,
                "started_at": started_at,
                "pace": alarm.pace,
            },
            pk=alarm.run_id,
        )
        run, _ = footage.runs.get_or_create(
            defaults={"outcome": "smoke", **alarm.setup._asdict()}, pk=alarm.run_id
        )
        recorder.event(run, alarm.evidence, bearing=camera.bearing_at((box.x0 + box.x1) / 2))


def record_clip(clip: SavedClip) -> None:
    with recording() as recorder:
        run = Run.objects.select_related("recording").filter(pk=clip.run_id).first()
        if run and recorder.attach(
            run.recording, "file", f"{run.recording.folder}/clip.nut", clip.content
        ):
            run.seconds = clip.scores.end_s
            run.save(update_fields=["seconds"])
            run.stretches.all().delete()
            recorder.scores(run, [clip.scores])
            for event in run.events.all():
                announce(Event, event.pk, event.site_id)


def record_view(camera: Camera, view: UsualView) -> None:
    with recording() as recorder:
        recorder.attach(camera, "usual_view", f"cameras/{camera.pk}/view.png", view.png)


def usual_view(camera: Camera) -> bytes | None:
    """Only ignored areas need the view to outlast a restart."""
    if camera.ignored_blocks:
        with suppress(OSError, ValueError), camera.usual_view.open() as file:
            return bytes(file.read())
    return None
