"""An upload's life outside the analysis: begin, receive, cancel, retry, and again."""

from django.contrib.auth.models import User
from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models import Q

from smokeweb import storage
from smokeweb.celery import enqueue
from smokeweb.outages import DATABASE_AWAY
from smokeweb.signals import announce
from smokeweb.sites.models import Site
from smokeweb.uploads.models import Part, State, Upload

MAX_BYTES = 10 * 1024**3
MAX_PARTS = 50_000


class Conflict(Exception):
    """The upload is not in a state that allows this."""


def begin(site: Site, user: User, name: str, size: int, **more: object) -> Upload:
    storage.require_room(size)
    upload = site.uploads.create(name=name, size=size, created_by=user, **more)
    announce(Upload, upload.pk, site.pk)
    return upload


def receive(upload: Upload, offset: int, content: "File[bytes]") -> None:
    """Bytes that are already there are passed over, so sending a piece again is harmless."""
    start = upload.received
    if offset + content.size <= start:
        return
    if upload.state != State.RECEIVING:
        raise Conflict(f"The upload is {upload.state}.")
    if offset > start:
        raise Conflict(f"The next byte is {start}, not {offset}.")
    if upload.parts.count() >= MAX_PARTS:
        raise Conflict(f"An upload may come in up to {MAX_PARTS} pieces. Send larger ones.")
    if offset < start:
        content = ContentFile(b"".join(content.chunks())[start - offset :])
    name = storage.save(f"{upload.folder}/{start:012}", content)
    try:
        _add(Part(upload=upload, offset=start, size=content.size, file=name))
    except DATABASE_AWAY:
        raise  # The commit may have gone through, and then the file is needed.
    except Exception:
        storage.delete(name)
        raise


@transaction.atomic
def _add(part: Part) -> None:
    upload, received = part.upload, part.offset + part.size
    state = State.QUEUED if received == upload.size else State.RECEIVING
    unchanged = Q(state=State.RECEIVING, received=part.offset)
    if not upload.change(unchanged, received=received, state=state):
        raise Conflict("The upload changed meanwhile. Ask for its state, and go on from there.")
    part.save()
    _start_if_queued(upload)


def cancel(upload: Upload) -> None:
    """The worker finds its lease gone, and stops."""
    unfinished = Q(state__in=[State.RECEIVING, State.QUEUED, State.RUNNING, State.CANCELLED])
    if not upload.change(unfinished, state=State.CANCELLED, lease=None):
        raise Conflict("The analysis has already ended.")


def retry(upload: Upload) -> None:
    stopped = Q(state__in=[State.FAILED, State.CANCELLED], received=upload.received)
    state = State.QUEUED if upload.received == upload.size else State.RECEIVING
    if not upload.change(stopped, state=state, progress=0, error=""):
        raise Conflict("Only a failed or cancelled upload can be retried.")
    _start_if_queued(upload)


def reanalyse(upload: Upload, detector: str, sensitivity: str) -> None:
    again = {"state": State.QUEUED, "progress": 0, "detector": detector, "sensitivity": sensitivity}
    if not upload.change(Q(state=State.DONE), **again):
        raise Conflict("Only an upload whose analysis is done can be analysed again.")
    _start_if_queued(upload)


def _start_if_queued(upload: Upload) -> None:
    if upload.state == State.QUEUED:
        enqueue("analyse_uploads")
        enqueue("probe_upload", upload.pk)
