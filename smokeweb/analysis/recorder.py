"""Writes a child's findings to the storage and the database, for uploads and cameras alike."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Model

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

    def event(self, run: Run, evidence: Evidence, bearing: float | None = None) -> None:
        footage, found = run.recording, evidence.event
        pk = uuid.uuid5(run.pk, str(evidence.number))
        values = asdict(found) | {
            "site_id": footage.site_id,
            "camera_id": footage.camera_id,
            "run": run,
            "number": evidence.number,
            "started_at": footage.moment(found.start_s),
            "ended_at": footage.moment(found.end_s),
            "bearing": bearing,
        }
        event = Event.objects.select_for_update().filter(pk=pk).first() or Event(pk=pk)
        for field, value in values.items():
            setattr(event, field, value)
        for field, name, content in (
            ("frame", "frame.jpg", evidence.frame_jpeg),
            ("vci", "vci.jpg", evidence.vci_jpeg),
            ("trace", "trace.npz", evidence.trace_npz),
        ):
            if content:
                self._replace(event, field, f"{footage.folder}/{name}", content)
        event.save()
        announce(Event, pk, event.site_id)

    def attach(self, row: Model, field: str, name: str, content: bytes) -> bool:
        """Replaces the file of a row's field, if the new one can be saved."""
        if is_replaced := self._replace(row, field, name, content):
            row.save(update_fields=[field])
        return is_replaced

    def _replace(self, row: Model, field: str, name: str, content: bytes) -> bool:
        """The old file goes once the new one is committed."""
        if not (saved := self.file(name, content)):
            return False
        storage.delete_on_commit(getattr(row, field))
        setattr(row, field, saved)
        return True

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
