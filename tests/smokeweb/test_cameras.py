import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from smokeweb import runtime
from smokeweb.analysis import placement
from smokeweb.cameras.models import Camera, IgnoredArea
from smokeweb.dashboard.previews import PreviewQueue
from smokeweb.events.models import Label
from tests.rtsp import CAMERA_PASSWORD
from tests.smokeweb.calls import call


def state(client, camera):
    reply = client.get(f"/api/v1/cameras/{camera.pk}").json()
    return reply["state"], reply["fault"]


def deeds(site):
    return [(change.username, change.deed) for change in site.changes.order_by("pk")]


def test_passwords_are_write_only_and_encrypted(admin, owner, add_camera):
    reply = add_camera(url=f"http://admin:{CAMERA_PASSWORD}@127.0.0.1:9/s?key=QUERYSECRET")
    camera = Camera.objects.get()
    assert (camera.address.password, camera.address.parts.query) == (
        CAMERA_PASSWORD,
        "key=QUERYSECRET",
    )
    call_command("dumpdata", stdout=(dump := io.StringIO()))
    change = f"/admin/cameras/camera/{camera.pk}/change/"
    echoed = owner.post(change, {"url": f"http://a:{CAMERA_PASSWORD}@cam/?k=QUERYSECRET"})
    pages = admin.get(f"/cameras/{camera.pk}/edit/"), owner.get(change)
    assert all("127.0.0.1:9/s?key=***" in page.text for page in pages)
    for text in dump.getvalue(), *(response.text for response in (reply, echoed, *pages)):
        assert ("ss#1" in text, "QUERYSECRET" in text) == (False, False)


@pytest.mark.parametrize("url", ["rtsp://127.0.0.2:9/a", "rtsp://127.0.0.1:9/other"])
def test_a_password_is_not_sent_to_a_changed_address(admin, camera, url):
    path = f"/cameras/{camera.pk}"
    assert "Enter the password again" in call(admin, "patch", path, url=url).text
    assert call(admin, "patch", path, name="Renamed").json()["name"] == "Renamed"
    assert Camera.objects.get().sealed == camera.sealed
    call(admin, "patch", path, url=url, password="new")
    assert (Camera.objects.get().address.url, Camera.objects.get().address.password) == (url, "new")
    call(admin, "patch", path, username="")
    assert Camera.objects.get().address.password == ""


def test_a_masked_value_is_kept_but_never_moved(admin, add_camera):
    path = f"/cameras/{add_camera(url='http://127.0.0.1:9/s?key=SECRET').json()['id']}"
    call(admin, "patch", path, url="http://127.0.0.1:9/s?key=***", name="Renamed")
    assert "again" in call(admin, "patch", path, url="http://127.0.0.2:9/s?key=***").text
    assert Camera.objects.get().address.url == "http://127.0.0.1:9/s?key=SECRET"


def test_a_change_that_the_mask_hides_is_saved(admin, site, add_camera):
    path = f"/cameras/{add_camera(url='http://u:old@127.0.0.1:9/s?key=OLD').json()['id']}"
    call(admin, "patch", path, url="http://v:new@127.0.0.1:9/s?key=NEW")
    assert Camera.objects.get().address.url_with_login() == "http://v:new@127.0.0.1:9/s?key=NEW"
    call(admin, "patch", path)
    assert deeds(site)[1:] == [
        ("admin", "Changed the address, user name, password of the camera Gate")
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"url": "file:///etc/hostname"}, "must start with rtsp://"),
        ({"url": None}, "Give the camera's address"),
        ({"kind": "snapshot"}, "starts with http://"),
        ({"kind": "snapshot", "url": "http://127.0.0.1:9", "interval_s": 0}, "equal to 0.2"),
        ({"heading": 90}, "Give both heading and field of view"),
        ({"certificate": "text"}, "not a certificate"),
        ({"url": "rtsp://a:one@127.0.0.1:9", "password": "two"}, "in one place"),
        ({"name": "Gate"}, "already has a camera of this name"),
    ],
)
def test_a_mistake_is_named(add_camera, camera, changes, cause):
    response = add_camera(**{"name": "Other"} | changes)
    assert (response.status_code, cause in response.text) == (422, True)


def test_a_changed_secret_key_is_named_and_can_be_mended(admin, camera, settings):
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "another", [settings.SECRET_KEY]
    with pytest.raises(Exception, match="secret key has changed"):
        _ = Camera.objects.get().address
    assert (
        call(admin, "patch", f"/cameras/{camera.pk}", url="rtsp://127.0.0.1:9/b").status_code == 200
    )
    assert Camera.objects.get().address.url == "rtsp://127.0.0.1:9/b"


def test_a_camera_that_nobody_analyses_never_looks_clear(viewer, camera, monkeypatch):
    assert state(viewer, camera) == ("starting", None)
    Camera.objects.update(is_analysing=True, reported_at=timezone.now() - timedelta(seconds=11))
    assert state(viewer, camera) == ("fault", "no_worker")
    monkeypatch.setattr(runtime.this_worker, "capacity", 0.5)
    monkeypatch.setattr(placement, "GRACE_S", -1)
    assert placement.claim_own() == placement.claim_own() == []
    assert "too little capacity" in viewer.get(f"/api/v1/cameras/{camera.pk}").json()["cause"]
    runtime.this_worker.capacity = 1
    assert [len(placement.claim_own()) for _ in range(2)] == [1, 0]
    [fault] = camera.faults.all()
    assert (fault.kind, bool(fault.ended_at), state(viewer, camera)) == (
        "no_worker",
        True,
        ("starting", None),
    )


def test_deleting_keeps_the_history_and_each_change_is_logged(admin, site, camera, alarm):
    event, path = alarm(camera), f"/cameras/{camera.pk}"
    assert call(admin, "post", f"{path}/pause").json()["state"] == "paused"
    call(admin, "post", f"{path}/resume")
    call(admin, "patch", path, sensitivity="high")
    call(admin, "delete", path)
    assert (admin.get(f"/api/v1{path}").status_code, Camera.objects.get().sealed) == (404, "")
    assert "Gate (deleted)" in admin.get(f"/events/{event.pk}/").text
    assert (
        "Paused" in admin.get(f"/sites/{site.pk}/history/?kind=paused").text.partition("entries")[2]
    )
    verbs = ["Added", "Paused", "Resumed", "Changed the sensitivity of", "Deleted"]
    assert deeds(site) == [("admin", f"{verb} the camera Gate") for verb in verbs]


def test_the_django_admin_makes_the_same_changes(owner, site):
    form = {"site": site.pk, "name": "Gate", "kind": "stream", "url": "rtsp://u:p@127.0.0.1:9/a"}
    assert owner.post("/admin/cameras/camera/add/", form).status_code == 302
    camera = Camera.objects.get()
    assert camera.address.password == "p"
    owner.post(f"/admin/cameras/camera/{camera.pk}/delete/", {"post": "yes"})
    assert Camera.objects.get().deleted_at
    assert [deed for _, deed in deeds(site)] == ["Added the camera Gate", "Deleted the camera Gate"]


def test_an_area_from_an_event_expires_unless_kept(admin, operator, site, camera, alarm):
    event = alarm(camera, box=(0.2, 0.25, 0.3333, 0.4167))
    kept, lapsing = (call(operator, "post", f"/events/{event.pk}/ignore").json() for _ in range(2))
    assert kept["blocks"] == [48, 49, 63, 64]
    call(admin, "put", f"/cameras/{camera.pk}/painted-area", blocks=[0, 1, 1, 2, 3, 48, 179])
    assert "5% ignored" in operator.get(f"/sites/{site.pk}/").text
    call(admin, "post", f"/cameras/{camera.pk}/areas/{kept['id']}/keep")
    IgnoredArea.objects.exclude(expires_at=None).update(expires_at=timezone.now())
    areas = admin.get(f"/api/v1/cameras/{camera.pk}").json()["areas"]
    assert (len(areas), lapsing["id"] in [area["id"] for area in areas]) == (2, False)


@pytest.mark.parametrize(
    ("heading", "field_of_view", "x", "bearing"),
    [
        (None, None, 0.5, None),
        (90, 60, 0.5, 90),
        (350, 60, 1, 20),
        (0, 90, 0.75, 26.6),
        (0, 360, 0.25, 270),
    ],
)
def test_an_event_has_a_bearing(camera, alarm, heading, field_of_view, x, bearing):
    camera.heading, camera.field_of_view = heading, field_of_view
    assert alarm(camera, box=(x, 0, x, 1)).bearing == pytest.approx(bearing)


def test_the_first_to_acknowledge_is_on_record_and_a_label_describes_the_footage(
    admin, operator, camera, alarm
):
    event = alarm(camera)
    call(operator, "post", f"/events/{event.pk}/acknowledge")
    reply = call(admin, "put", f"/events/{event.pk}/label", verdict="false_alarm", cause="steam")
    event.refresh_from_db()
    assert (reply.json()["verdict"], event.acknowledged_by) == ("false_alarm", operator.user)
    label = Label.objects.values_list("recording", "end_s", "box", "cause").get()
    assert label == (event.run.recording_id, 5, event.box, "steam")


def test_a_stalled_viewer_holds_one_preview_for_each_camera():
    queue, sent = PreviewQueue(None), []
    for time_s in range(100):
        for camera in 1, 2:
            queue.offer({"camera": camera, "frame_at": time_s, "vci": None})
            sent += queue.take()
    queue.viewer_is_ready = True
    assert (len(sent), [preview["frame_at"] for preview in queue.take()]) == (1, [99, 99])
