"""The pages on which a site's admins manage its cameras."""

import base64

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string

from detector.errors import InputError
from detector.isolation import last_message
from detector.live.address import Trial
from smokeweb.cameras import actions
from smokeweb.cameras.access import camera_for
from smokeweb.cameras.forms import CameraForm
from smokeweb.cameras.importing import import_cameras
from smokeweb.cameras.models import Camera
from smokeweb.cameras.presets import PRESETS
from smokeweb.sites.access import site_for, user_of
from smokeweb.sites.models import Role
from smokeweb.sites.pages import render_site_page


class ImportForm(forms.Form):
    file = forms.FileField(label="CSV file")


def new_camera(request: HttpRequest, site_id: int) -> HttpResponse:
    return _edit(request, Camera(site=site_for(request, site_id, Role.ADMIN)))


def edit_camera(request: HttpRequest, camera_id: int) -> HttpResponse:
    return _edit(request, camera_for(request, camera_id, Role.ADMIN))


def _edit(request: HttpRequest, camera: Camera) -> HttpResponse:
    """The form posts by script, so that a mistake or a test leaves the typed password in place."""
    if request.method != "POST":
        context = {"form": CameraForm(instance=camera), "camera": camera, "presets": PRESETS}
        return render_site_page(request, camera.site, "cameras/edit.html", context)
    is_test = "test" in request.POST
    values = request.POST.copy()
    if is_test:
        values["name"] = "(a camera under test)"
    if not (form := CameraForm(values, instance=camera)).is_valid():
        return JsonResponse({"errors": form.errors})
    if is_test:
        return JsonResponse({"html": _test(camera)})
    return JsonResponse(
        {"location": redirect("camera", actions.save(form, user_of(request)).pk).url}
    )


def _test(camera: Camera) -> str:
    try:
        trial: Trial = last_message(
            "detector.live.trial:try_camera", camera.address, camera.detector
        )
    except InputError as error:
        trial = Trial(str(error))
    context = {"trial": trial, "picture": base64.b64encode(trial.jpeg).decode()}
    return render_to_string("cameras/trial.html", context)


def import_page(request: HttpRequest, site_id: int) -> HttpResponse:
    site = site_for(request, site_id, Role.ADMIN)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            count = import_cameras(site, user_of(request), form.cleaned_data["file"].read())
        except ValidationError as error:
            form.add_error("file", error)
        else:
            messages.success(request, f"Added {count} camera{pluralize(count)}.")
            return redirect("dashboard", site.pk)
    return render_site_page(request, site, "cameras/import.html", {"form": form})
