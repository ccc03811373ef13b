"""The database is the truth. A message only hurries work along, so losing one loses nothing."""

from celery import shared_task

from smokeweb import runtime
from smokeweb.analysis import alarms, cameras, placement, retraining, uploads
from smokeweb.cameras.models import Camera
from smokeweb.celery import enqueue
from smokeweb.learning import versions
from smokeweb.lending import borrowed_connection
from smokeweb.uploads.models import State, Upload


@shared_task(name="place_cameras")
def place_cameras() -> None:
    for camera in [] if runtime.stopping.is_set() else placement.claim_own():
        enqueue("watch_camera", camera.pk, str(camera.lease))


@shared_task(name="watch_camera")
def watch_camera(camera_id: int, lease: str) -> None:
    with borrowed_connection():
        camera = Camera.objects.filter(pk=camera_id, lease=lease).with_areas().first()
    if camera:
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
    alarms.close_abandoned()
    if Upload.objects.filter(uploads.waiting()).exists():
        enqueue("analyse_uploads")
    versions.renew_outdated()
    if retraining.waiting().exists():
        enqueue("retrain")
