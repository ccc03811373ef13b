from django.http import HttpRequest

from smokeweb.cameras.models import Camera
from smokeweb.sites.access import row_for
from smokeweb.sites.models import Role


def camera_for(request: HttpRequest, camera_id: int, needed: Role = Role.VIEWER) -> Camera:
    return row_for(request, Camera.objects.present(), camera_id, needed)
