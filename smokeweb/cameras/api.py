from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from ninja.pagination import paginate

from smokeweb.cameras import actions
from smokeweb.cameras.access import camera_for
from smokeweb.cameras.forms import CameraForm
from smokeweb.cameras.models import Camera, Fault
from smokeweb.cameras.schemas import CameraChanges, CameraOut, FaultOut, NewCamera, Painting
from smokeweb.sites.access import row_for, site_for, sites_of, user_of
from smokeweb.sites.models import Role
from smokeweb.sites.schemas import Filter, validated

router = Router(tags=["cameras"])


@router.post("/cameras", response=CameraOut)
def create_camera(request: HttpRequest, body: NewCamera) -> Camera:
    camera = Camera(site=site_for(request, body.site, Role.ADMIN))
    return actions.save(validated(CameraForm(body.dict(), instance=camera)), user_of(request))


@router.get("/cameras", response=list[CameraOut])
@paginate
def list_cameras(request: HttpRequest, site: Filter = None) -> QuerySet[Camera]:
    sites = sites_of(user_of(request)) if site is None else [site_for(request, site)]
    return Camera.objects.present().filter(site__in=sites).with_areas()


@router.get("/cameras/{int:camera_id}", response=CameraOut)
def get_camera(request: HttpRequest, camera_id: int) -> Camera:
    return camera_for(request, camera_id)


@router.patch("/cameras/{int:camera_id}", response=CameraOut)
def change_camera(request: HttpRequest, camera_id: int, body: CameraChanges) -> Camera:
    """A new URL or certificate needs the password again."""
    camera = camera_for(request, camera_id, Role.ADMIN)
    values = {**CameraForm(instance=camera).initial, **body.dict(exclude_unset=True)}
    return actions.save(validated(CameraForm(values, instance=camera)), user_of(request))


@router.delete("/cameras/{int:camera_id}", response={204: None})
def delete_camera(request: HttpRequest, camera_id: int) -> HttpResponse:
    """Its events and faults stay in the history."""
    actions.delete(camera_for(request, camera_id, Role.ADMIN), user_of(request))
    return HttpResponse(status=204)


@router.post("/cameras/{int:camera_id}/pause", response=CameraOut)
def pause_camera(request: HttpRequest, camera_id: int) -> Camera:
    actions.set_paused(camera := camera_for(request, camera_id, Role.ADMIN), user_of(request), True)
    return camera


@router.post("/cameras/{int:camera_id}/resume", response=CameraOut)
def resume_camera(request: HttpRequest, camera_id: int) -> Camera:
    camera = camera_for(request, camera_id, Role.OPERATOR)
    actions.set_paused(camera, user_of(request), False)
    return camera


@router.get("/cameras/{int:camera_id}/faults", response=list[FaultOut])
@paginate
def list_faults(request: HttpRequest, camera_id: int) -> QuerySet[Fault]:
    """Newest first."""
    return row_for(request, Camera, camera_id).faults.all()


@router.put("/cameras/{int:camera_id}/painted-area", response=CameraOut)
def paint_area(request: HttpRequest, camera_id: int, body: Painting) -> Camera:
    """Blocks of the 15x12 grid to ignore, numbered in reading order from 0."""
    actions.paint(
        camera := camera_for(request, camera_id, Role.ADMIN), user_of(request), body.blocks
    )
    return camera


@router.post("/cameras/{int:camera_id}/areas/{int:area_id}/keep", response=CameraOut)
def keep_area(request: HttpRequest, camera_id: int, area_id: int) -> Camera:
    camera = camera_for(request, camera_id, Role.ADMIN)
    actions.keep_area(get_object_or_404(camera.areas, pk=area_id), user_of(request))
    return camera


@router.delete("/cameras/{int:camera_id}/areas/{int:area_id}", response=CameraOut)
def remove_area(request: HttpRequest, camera_id: int, area_id: int) -> Camera:
    camera = camera_for(request, camera_id, Role.OPERATOR)
    actions.remove_area(get_object_or_404(camera.areas, pk=area_id), user_of(request))
    return camera
