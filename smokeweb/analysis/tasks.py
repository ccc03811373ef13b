"""The database is the truth. A message only hurries work along, so losing one loses nothing."""

from celery import shared_task

from smokeweb import runtime
from smokeweb.analysis import uploads
from smokeweb.celery import enqueue
from smokeweb.uploads.models import State, Upload


@shared_task(name="analyse_uploads")
def analyse_uploads() -> None:
    while not runtime.stopping.is_set() and (upload := uploads.claim_next()):
        uploads.analyse(upload)


@shared_task(name="probe_upload")
def probe_upload(upload_id: int) -> None:
    if upload := Upload.objects.filter(pk=upload_id, state=State.QUEUED).first():
        uploads.probe(upload)


@shared_task(name="reconcile")
def reconcile() -> None:
    if Upload.objects.filter(uploads.waiting()).exists():
        enqueue("analyse_uploads")
