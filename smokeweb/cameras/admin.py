from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from smokeweb.cameras import actions
from smokeweb.cameras.forms import CameraForm
from smokeweb.cameras.models import Camera
from smokeweb.sites.access import sites_of, user_of
from smokeweb.sites.models import Role


@admin.register(Camera)
class CameraAdmin(admin.ModelAdmin):
    """The same checks and log as the product's own pages, for the user's sites as an admin."""

    form = CameraForm
    fields = ("site", *CameraForm.Meta.fields)
    list_display = ("name", "site", "kind", "state")
    actions = ("pause", "resume")

    def view_on_site(self, obj: Camera) -> str:
        """The product's own page, which has the live picture, the ignored areas and Test."""
        return reverse("camera", args=[obj.pk])

    def get_queryset(self, request: HttpRequest) -> QuerySet[Camera]:
        return Camera.objects.present().filter(site__in=sites_of(user_of(request), Role.ADMIN))

    def get_readonly_fields(self, request: HttpRequest, obj: Camera | None = None) -> list[str]:
        return ["site"] if obj else []

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        sites = sites_of(user_of(request), Role.ADMIN)
        return super().formfield_for_foreignkey(db_field, request, queryset=sites, **kwargs)

    def save_model(self, request: HttpRequest, obj: Camera, form: CameraForm, change: bool) -> None:
        actions.save(form, user_of(request))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(camera) for camera in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Camera) -> None:
        actions.delete(obj, user_of(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        for camera in queryset:
            self.delete_model(request, camera)

    @admin.action(description="Pause", permissions=["change"])
    def pause(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        for camera in queryset:
            actions.set_paused(camera, user_of(request), True)

    @admin.action(description="Resume", permissions=["change"])
    def resume(self, request: HttpRequest, queryset: QuerySet[Camera]) -> None:
        for camera in queryset:
            actions.set_paused(camera, user_of(request), False)
