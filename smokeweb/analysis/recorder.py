"""Writes a child's findings to the storage and the database, for uploads and cameras alike."""

import logging
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Model

from detector.results import Evidence
from smokeweb import storage
from smokeweb.analysis.messages import Scores
from smokeweb.events.models import Event, Run, Stretch
from smokeweb.outages import DATABASE_AWAY
from smokeweb.signals import announce

logger = logging.getLogger(__name__)

FILES_S = 5
"""All the files of a transaction get this long. The database ends one that stands still."""

_savers = ThreadPoolExecutor(32, "saver")


class Recorder:
    """Writes within one transaction. Get one from `recording`."""

    def __init__(self, files_s: float) -> None:
        self.new_files: list[str] = []
        self._files_s = files_s

    def scores(self, run: Run, stretches: list[Scores]) -> None:
        Stretch.objects.bulk_create(Stretch(run=run, **vars(scores)) for scores in stretches)

    def event(self, run: Run, evidence: Evidence, **more: object) -> Event:
        footage, found = run.recording, evidence.event
        pk = uuid.uuid5(run.pk, str(evidence.number))
        values = asdict(found) | {
            "site_id": footage.site_id,
            "camera_id": footage.camera_id,
            "run": run,
            "number": evidence.number,
            "started_at": footage.moment(found.start_s),
            "ended_at": footage.moment(found.end_s),
            **more,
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
        return event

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
        start_s = time.monotonic()
        saving = _savers.submit(storage.save, name, ContentFile(content))
        try:
            self.new_files.append(saving.result(max(0, self._files_s)))
        except OSError as error:
            saving.cancel()
            logger.error("Could not save %s: %s", name, str(error) or "The storage is too slow.")
            return None
        finally:
            self._files_s -= time.monotonic() - start_s
        return self.new_files[-1]


@contextmanager
def recording(files_s: float = FILES_S) -> Iterator[Recorder]:
    """A transaction that takes its files with it if it fails."""
    recorder = Recorder(files_s)
    try:
        with transaction.atomic():
            yield recorder
    except DATABASE_AWAY:
        raise  # The commit may have gone through, and then the files are needed.
    except Exception:
        for name in recorder.new_files:
            storage.delete(name)
        raise
