"""The database is the truth. A message only hurries work along, so losing one loses nothing."""

from celery import shared_task
from django.utils import timezone

from smokeweb import runtime
from smokeweb.analysis import cameras, retraining, uploads
from smokeweb.analysis.leases import lapsed
from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import UNREPORTED, Camera
from smokeweb.celery import enqueue
from smokeweb.learning import versions
from smokeweb.uploads.models import State, Upload

_STARTED_AT = timezone.now()


@shared_task(name="watch_camera")
def watch_camera(camera_id: int) -> None:
    if not runtime.stopping.is_set() and (camera := cameras.claim(camera_id)):
        cameras.Supervisor(camera).run()


@shared_task(name="analyse_uploads")
def analyse_uploads() -> None:
    while not runtime.stopping.is_set() and (upload := uploads.claim_next()):
        uploads.analyse(upload)


@shared_task(name="probe_upload")
def probe_upload(upload_id: int) -> None:
    if upload := Upload.objects.filter(pk=upload_id, state=State.QUEUED).first():
        uploads.probe(upload)


@shared_task(name="retrain")
def retrain() -> None:
    while not runtime.stopping.is_set() and (model := retraining.claim_next()):
        retraining.retrain(model)


@shared_task(name="reconcile")
def reconcile() -> None:
    if Upload.objects.filter(uploads.waiting()).exists():
        enqueue("analyse_uploads")
    versions.renew_outdated()
    if retraining.waiting().exists():
        enqueue("retrain")
    # Just after a start the cameras have not had their chance yet: their time is a gap instead.
    has_settled = timezone.now() - _STARTED_AT > UNREPORTED
    for camera in Camera.objects.active().filter(lapsed()):
        if has_settled and camera.fault == FaultKind.NO_WORKER != camera.reported_fault:
            cameras.mark_unattended(camera)
        enqueue("watch_camera", camera.pk)
