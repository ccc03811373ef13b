"""Writes a child's reports to the storage and the database."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction

from detector.results import Evidence
from smokeweb import storage
from smokeweb.analysis.messages import Scores
from smokeweb.events.models import Event, Run, Stretch
from smokeweb.signals import announce

logger = logging.getLogger(__name__)


class Recorder:
    """Writes within one transaction. Get one from `recording`."""

    def __init__(self) -> None:
        self.new_files: list[str] = []

    def scores(self, run: Run, stretches: list[Scores]) -> None:
        Stretch.objects.bulk_create(Stretch(run=run, **vars(scores)) for scores in stretches)

    def event(self, run: Run, evidence: Evidence) -> Event:
        recording, found = run.recording, evidence.event
        pk = uuid.uuid5(run.pk, str(evidence.number))
        values = asdict(found) | {
            "site_id": recording.site_id,
            "run": run,
            "number": evidence.number,
            "started_at": recording.started_at + timedelta(seconds=found.start_s),
            "ended_at": recording.started_at + timedelta(seconds=found.end_s),
        }
        event, _ = Event.objects.update_or_create(values, pk=pk)
        for name, content in (
            ("frame.jpg", evidence.frame_jpeg),
            ("vci.jpg", evidence.vci_jpeg),
            ("trace.npz", evidence.trace_npz),
        ):
            if content and (saved := self.file(f"{recording.folder}/{name}", content)):
                _replace_file(event, name.partition(".")[0], saved)
        announce(Event, pk, event.site_id)
        return event

    def file(self, name: str, content: bytes) -> str | None:
        """None if it cannot be saved. An event without its picture beats no event."""
        try:
            self.new_files.append(storage.save(name, content))
        except OSError as error:
            logger.error("Could not save %s: %s", name, error)
            return None
        return self.new_files[-1]


@contextmanager
def recording() -> Iterator[Recorder]:
    """A transaction that takes its files with it if it fails."""
    recorder = Recorder()
    try:
        with transaction.atomic():
            yield recorder
    except Exception:
        for name in recorder.new_files:
            default_storage.delete(name)
        raise


def _replace_file(event: Event, field: str, name: str) -> None:
    if replaced := getattr(event, field).name:
        transaction.on_commit(lambda: default_storage.delete(replaced), robust=True)
    setattr(event, field, name)
    event.save(update_fields=[field])
