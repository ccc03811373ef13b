from datetime import datetime

from django.db import transaction
from django.utils import timezone

from smokeweb.cameras.models import Camera
from smokeweb.signals import announce


@transaction.atomic
def set_fault(
    camera: Camera, kind: str | None, cause: str = "", since: datetime | None = None
) -> None:
    """Ends the camera's open fault, unless it is of this kind, and opens this one if any."""
    Camera.objects.filter(pk=camera.pk).update(reported_fault=kind or "", reported_cause=cause)
    camera.reported_fault, camera.reported_cause = kind or "", cause
    announce(Camera, camera.pk, camera.site_id)
    moment = since or timezone.now()
    if current := camera.faults.filter(ended_at=None).first():
        if current.kind == kind:
            return
        moment = current.ended_at = max(moment, current.started_at)
        current.save(update_fields=["ended_at"])
    if kind:
        camera.faults.create(site_id=camera.site_id, kind=kind, cause=cause, started_at=moment)
