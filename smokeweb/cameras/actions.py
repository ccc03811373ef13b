"""Every change that a person makes to a camera. Each is logged, and its worker reads the row."""

from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from smokeweb.cameras.faults import set_fault
from smokeweb.cameras.forms import CameraForm
from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera, IgnoredArea
from smokeweb.celery import enqueue
from smokeweb.signals import announce
from smokeweb.sites.models import Site

TEMPORARY_AREA = timedelta(hours=24)


@transaction.atomic
def save(form: CameraForm, user: User) -> Camera:
    camera: Camera = form.instance
    if camera.pk is None:
        camera.save()
        _record(camera, user, "Added")
        enqueue("place_cameras")
    elif labels := ", ".join(form.changed_labels()):
        # Only the settings: the worker writes the other columns all the while.
        settings = set(CameraForm.Meta.fields) - {"url", "password"}
        camera.save(update_fields=["sealed", *settings])
        _record(camera, user, f"Changed the {labels} of")
    return camera


@transaction.atomic
def set_paused(camera: Camera, user: User, paused: bool) -> None:
    if _stop(camera, paused=paused):
        set_fault(camera, FaultKind.PAUSED if paused else None)
        _record(camera, user, "Paused" if paused else "Resumed")
        enqueue("place_cameras")


@transaction.atomic
def delete(camera: Camera, user: User) -> None:
    """Its events and faults stay. Its address and password do not."""
    _stop(camera, deleted_at=timezone.now(), sealed="", username="")
    set_fault(camera, None)
    _record(camera, user, "Deleted")


@transaction.atomic
def paint(camera: Camera, user: User, blocks: Iterable[int]) -> None:
    """Replaces the painted area, and confirms all areas on the view as it is now."""
    camera.areas.filter(is_painted=True).delete()
    if chosen := sorted(set(blocks)):
        camera.areas.create(blocks=chosen, is_painted=True, created_by=user)
    Camera.objects.filter(pk=camera.pk).update(areas_drawn_at=timezone.now())
    _record(camera, user, f"Painted {len(chosen)} ignored blocks on")


@transaction.atomic
def ignore_for_a_while(camera: Camera, user: User, blocks: list[int]) -> IgnoredArea:
    expires_at = timezone.now() + TEMPORARY_AREA
    camera.areas.filter(expires_at__lt=timezone.now()).delete()
    area = camera.areas.create(blocks=blocks, expires_at=expires_at, created_by=user)
    _record(camera, user, f"Ignored {len(blocks)} blocks for a day on")
    return area


@transaction.atomic
def keep_area(area: IgnoredArea, user: User) -> None:
    area.expires_at = None
    area.save(update_fields=["expires_at"])
    _record(area.camera, user, f"Kept {len(area.blocks)} ignored blocks on")


@transaction.atomic
def remove_area(area: IgnoredArea, user: User) -> None:
    area.delete()
    _record(area.camera, user, f"Stopped ignoring {len(area.blocks)} blocks on")


def _stop(camera: Camera, **change: object) -> bool:
    """Takes the camera from its worker, unless the change would change nothing."""
    idle = {"lease": None, "lease_until": None, "is_analysing": False, "is_alarming": False}
    row = Camera.objects.filter(pk=camera.pk).exclude(**change)
    changed = row.update(reported_at=timezone.now(), **idle, **change)
    camera.refresh_from_db()
    return bool(changed)


def _record(camera: Camera, user: User, deed: str) -> None:
    camera.site.log(user, f"{deed} the camera {camera.name}")
    announce(Camera, camera.pk, camera.site_id)
    announce(Site, camera.site_id, camera.site_id)
