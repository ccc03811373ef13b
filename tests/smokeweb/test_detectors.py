"""The published methods in the application."""

import pytest

from smokeweb.analysis import tasks
from smokeweb.analysis.site_classifier import site_classifier
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event
from smokeweb.learning.models import SiteModel
from tests.clips import repeat
from tests.smokeweb.calls import call


@pytest.mark.parametrize(("name", "clip"), [("paper", "moon-veil"), ("vibe", "altocumulus")])
def test_labels_retrain_the_detector_that_raised_their_events(
    name, clip, corpus, analysed, operator, site, tmp_path
):
    short = repeat(corpus / f"clips/cloud-sky-{clip}.mp4", tmp_path / "a.mp4", 1, frames=60)
    upload = analysed(short, detector=name)
    [*events] = Event.objects.filter(run__detector=name)
    call(operator, "put", f"/events/{events[0].pk}/label", verdict="false_alarm")
    for detector in "tuned", name:
        call(operator, "post", f"/sites/{site.pk}/models?detector={detector}")
    tasks.retrain()
    own, default = SiteModel.objects.all()
    assert "no event is labelled" in default.report["summary"]
    assert "It quiets 1 of 1 labelled false alarm. It loses no smoke" in own.report["summary"]
    assert site_classifier(site.pk, "tuned") is None
    assert own.version in operator.get(f"/sites/{site.pk}/models/").text
    call(operator, "post", f"/uploads/{upload.pk}/reanalyse")
    tasks.analyse_uploads()
    assert upload.recording.runs.get().model == own.version


def test_an_upload_can_be_analysed_again_by_another_detector(analysed, clear_clip, operator):
    upload = analysed(clear_clip)
    call(operator, "post", f"/uploads/{upload.pk}/reanalyse?detector=vibe")
    tasks.analyse_uploads()
    assert operator.get(f"/api/v1/uploads/{upload.pk}/result").json()["detector"] == "vibe"


def test_a_camera_runs_the_default_unless_another_is_chosen(add_camera, admin):
    camera = add_camera().json()
    assert (camera["detector"], add_camera(detector="other").status_code) == ("tuned", 422)
    for change in {"detector": "paper"}, {"name": "Renamed"}:
        call(admin, "patch", f"/cameras/{camera['id']}", **change)
    assert Camera.objects.get().detector == "paper"
