import io
import json
import posixpath

import pytest
import requests
from standardwebhooks import Webhook

from smokeweb.alerts import delivery
from smokeweb.alerts.models import Alert, Rule
from smokeweb.cameras.models import Camera
from tests.server import wait_for
from tests.smokeweb.calls import call

NOBODY = "Nobody will be alerted"


def test_a_webhook_is_signed_and_holds_the_link_and_bearing(
    add_rule, camera, alarm, deliver, webhooks
):
    secret = add_rule().json()["secret"]
    Camera.objects.update(heading=90, field_of_view=180, latitude=0, longitude=32.5)
    event = alarm(Camera.objects.get())
    deliver()
    [hook] = webhooks.calls
    data = Webhook(secret).verify(hook.body, hook.headers)["data"]
    assert (data["id"], data["event"]["id"]) == (hook.headers["webhook-id"], str(event.pk))
    assert data["link"] == f"http://127.0.0.1:8000/events/{event.pk}/"
    assert "Bearing 54° (NE) from 0.0, 32.5." in data["text"]


def test_a_mail_has_the_picture_and_the_link_and_keeps_names_as_text(
    add_rule, camera, alarm, deliver, mailbox, site
):
    assert add_rule(url=mailbox.url).json()["service"] == "E-Mail"
    Camera.objects.update(name="<b>Süd</b>")
    event = alarm(Camera.objects.get())
    deliver()
    [mail] = mailbox.mails
    [picture] = mail.iter_attachments()
    assert (mail["Subject"], picture.get_content()) == ("Smoke on <b>Süd</b> (Yard)", b"frame")
    assert f"/events/{event.pk}/" in mail.get_body(["plain"]).get_content()
    assert "<b>Süd" not in mail.get_body().get_content()


def test_another_service_of_apprise_gets_the_picture(add_rule, camera, alarm, deliver, webhooks):
    add_rule(url=f"ntfy://127.0.0.1:{webhooks.port}/yard?mode=private")
    alarm(camera)
    deliver()
    assert [call.body for call in webhooks.calls] == [b"frame"]


def test_mqtt_gets_the_alert_on_its_topic(add_rule, camera, alarm, deliver, subscriber):
    add_rule(url=subscriber.url)
    alarm(camera)
    deliver()
    [(_, alert)] = wait_for(subscriber.alerts)
    assert (alert["type"], Alert.objects.get().state) == ("smoke.detected", "sent")


def test_a_receiver_that_is_down_gets_it_afterwards_under_the_same_id(
    add_rule, camera, alarm, deliver, webhooks, wait, viewer, site
):
    add_rule()
    webhooks.status = 503
    alarm(camera)
    for _ in range(60):
        deliver()
        wait(seconds=1)
    assert 10 < len(webhooks.calls) < 25
    assert NOBODY in viewer.get(f"/sites/{site.pk}/").text
    assert "The receiver answered 503." in viewer.get(f"/sites/{site.pk}/alerts/").text
    webhooks.status = 204
    wait(seconds=10)
    deliver()
    assert len({(call.headers["webhook-id"], call.body) for call in webhooks.calls}) == 1
    assert (Alert.objects.get().state, NOBODY in viewer.get("/").text) == ("sent", False)


def test_an_alert_whose_sender_died_is_sent_again(add_rule, camera, alarm, deliver, webhooks, wait):
    rule = add_rule().json()["id"]
    alarm(camera)
    assert delivery.claim_next(rule)
    deliver()
    assert webhooks.calls == []
    wait(seconds=21)
    deliver()
    assert webhooks.types() == ["smoke.detected"]


@pytest.mark.parametrize(
    "url",
    [
        "tgram://123456789:abcdefg_hijklmnop/100",
        "slack://xoxb-1234-1234-abc124/#yard",
        f"discord://{'i' * 24}/{'t' * 64}",
        f"pover://{'u' * 30}@{'a' * 30}",
    ],
)
def test_hosted_services_are_handed_the_picture(url, add_rule, camera, alarm, deliver, monkeypatch):
    """Nothing leaves the process: the transport is a stand-in that agrees to everything."""
    bodies = []

    def answer(adapter, request, **_):
        bodies.append(request.body if isinstance(request.body, bytes) else b"")
        reply = {"ok": True, "channel": "C1", "file_id": "F1", "files": [{"id": "F1"}]}
        response = requests.Response()
        response.status_code, response.request = 200, request
        response.raw = io.BytesIO(json.dumps(reply | {"upload_url": "https://a.invalid"}).encode())
        return response

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", answer)
    assert add_rule(url=url).status_code == 200
    alarm(camera)
    deliver()
    assert any(b"frame" in body for body in bodies), Alert.objects.get().error


def test_a_test_is_tried_once_and_logged(add_rule, operator, site, deliver, webhooks, wait):
    rule = add_rule().json()["id"]
    for webhooks.status in 404, 200:
        call(operator, "post", f"/alert-rules/{rule}/test")
        deliver()
        wait(minutes=1)
    log = operator.get(f"/api/v1/sites/{site.pk}/alerts").json()["items"]
    assert [(own["state"], own["attempts"]) for own in log] == [("sent", 1), ("failed", 1)]


def test_a_site_says_which_cameras_nobody_hears_of(add_rule, add_camera, viewer, site):
    def page():
        return " ".join(viewer.get(f"/sites/{site.pk}/").text.split())

    assert NOBODY not in page()
    gate, _ = (add_camera(name=name).json()["id"] for name in ("Gate", "Shed"))
    add_rule(smoke=False)
    assert NOBODY in page()
    add_rule(cameras=[gate])
    assert f"{NOBODY}</strong> of smoke on Shed" in page()
    add_rule()
    assert NOBODY not in page()


@pytest.mark.parametrize(
    "url",
    [
        "http://user:{secret}@127.0.0.1:{port}/{secret}?key={secret}",
        "json://user:{secret}@127.0.0.1:{port}/{secret}",
        "mailto://user:{secret}@127.0.0.1:9?from=a@example.org&to=b@example.org",
        "mqtt://user:{secret}@127.0.0.1:9/a",
    ],
)
def test_an_address_shows_nowhere(
    url, add_rule, admin, site, camera, alarm, deliver, webhooks, capfd
):
    secret, webhooks.status = "s3cretT0ken", 401
    rule = add_rule(url=url.format(secret=secret, port=webhooks.port)).json()
    alarm(camera)
    deliver()
    assert Alert.objects.get().error
    paths = "alerts/", "settings/", f"../../alert-rules/{rule['id']}/edit/"
    shown = [admin.get(posixpath.normpath(f"/sites/{site.pk}/{path}") + "/").text for path in paths]
    stored = [*Rule.objects.values(), *Alert.objects.values()]
    assert secret not in f"{shown} {json.dumps(rule)} {stored} {capfd.readouterr()}"


def test_a_change_keeps_the_address_and_what_it_does_not_name(add_rule, admin, camera, webhooks):
    rule = add_rule(name="Guard", cameras=[camera.pk], remind_s=60).json()
    changed = call(admin, "patch", f"/alert-rules/{rule['id']}", faults=False).json()
    assert Rule.objects.get().target == (webhooks.url, rule.pop("secret"))
    assert changed == rule | {"faults": False}


def test_a_rule_for_a_deleted_camera_does_not_come_to_cover_all(add_rule, admin, camera):
    rule = add_rule(cameras=[camera.pk]).json()["id"]
    call(admin, "delete", f"/cameras/{camera.pk}")
    assert call(admin, "patch", f"/alert-rules/{rule}", name="A").json()["cameras"] == [camera.pk]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"url": "guard@example.org"}, "starts with its service"),
        ({"url": "nothing://at/all"}, "does not know this address"),
        ({"url": "https://"}, "needs a host"),
        ({"url": "mqtt://127.0.0.1/a/#"}, "no # or +"),
        ({"schedule": "weekdays"}, "is not a day"),
        ({"smoke": False, "faults": False}, "Choose smoke, faults or both"),
        ({"cameras": [999]}, "not one of the available"),
    ],
)
def test_a_mistake_in_a_rule_is_named(changes, cause, add_rule):
    response = add_rule(**changes)
    assert (response.status_code, cause in response.text) == (422, True), response.text
