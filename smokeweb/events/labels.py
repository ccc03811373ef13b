"""Giving labels, taking them back, and passing them on when footage is analysed again."""

from django.contrib.auth.models import User
from django.db import transaction

from detector.results import Box
from smokeweb.events.actions import acknowledge
from smokeweb.events.models import Event, Label, Recording, Run, Verdict
from smokeweb.signals import announce


@transaction.atomic
def give(event: Event, user: User, verdict: str, cause: str) -> None:
    """The latest label counts. It also acknowledges the event."""
    _show(event, verdict)  # First, since its lock on the row puts rival labels in order.
    event.labels.update(is_current=False)
    event.labels.create(
        site_id=event.site_id,
        recording_id=event.run.recording_id,
        start_s=event.start_s,
        end_s=event.end_s,
        box=event.box,
        verdict=verdict,
        detector=event.run.detector,
        cause=cause if verdict == Verdict.FALSE_ALARM else "",
        created_by=user,
    )
    acknowledge(event, user)


@transaction.atomic
def mark_missed(recording: Recording, user: User, start_s: float, end_s: float, box: Box) -> Label:
    announce(Recording, recording.pk, recording.site_id)
    return recording.labels.create(
        site_id=recording.site_id,
        start_s=start_s,
        end_s=end_s,
        box=box,
        verdict=Verdict.SMOKE,
        detector=(recording.run or recording.source).detector,
        created_by=user,
    )


@transaction.atomic
def take_back(label: Label) -> None:
    """An event's earlier label counts again."""
    label.delete()
    announce(Recording, label.recording_id, label.site_id)
    if event := label.event:
        earlier = event.labels.first()
        _show(event, earlier.verdict if earlier else "")
        event.labels.filter(pk=earlier.pk if earlier else 0).update(is_current=True)


def take_over(run: Run) -> None:
    """Makes a finished run its recording's only one. Labels pass to the events that they fit."""
    recording = run.recording
    for gone in Event.objects.filter(run__recording=recording).exclude(run=run).values_list("pk"):
        announce(Event, gone[0], recording.site_id)
    recording.runs.exclude(pk=run.pk).delete()
    marks = list(recording.marks)
    for event in run.events.filter(verdict="") if marks else ():
        if label := next((mark for mark in marks if mark.overlaps(event)), None):
            marks.remove(label)
            event.labels.add(label)
            _show(event, label.verdict)
    announce(Recording, recording.pk, recording.site_id)


def _show(event: Event, verdict: str) -> None:
    Event.objects.filter(pk=event.pk).update(verdict=verdict)
    event.verdict = verdict
    announce(Event, event.pk, event.site_id)
