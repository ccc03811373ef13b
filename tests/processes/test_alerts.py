import json
import signal

from tests.receivers import Webhooks
from tests.rtsp import CAMERA_PASSWORD, Reel
from tests.server import wait_for


def test_smoke_reaches_every_receiver_past_a_hanging_one_and_a_death_shows_in_mqtt(
    own_server, rtsp, webhooks, mailbox, subscriber, burning_yard, tmp_path
):
    server = own_server
    server.add_owner()
    site = server.start().add_site()
    with Webhooks() as hanging:
        hanging.gate.clear()
        urls = hanging.url, webhooks.url, mailbox.url, subscriber.url
        *_, mqtt = (server.add_rule(site, url)["id"] for url in urls)
        source = rtsp.camera(Reel.of(tmp_path / "smoke", burning_yard))
        camera = server.add_camera(site, source.url, CAMERA_PASSWORD)
        wait_for(lambda: webhooks.calls and mailbox.mails and subscriber.alerts() and hanging.calls)
        log = server.call("GET", f"/sites/{site}/alerts")["items"]
        assert min(log, key=lambda alert: alert["rule"])["error"] == ""
    [event] = server.events(f"camera={camera}")
    assert webhooks.calls[0].json["data"]["link"] == f"{server.url}/events/{event['id']}/"
    [picture] = mailbox.mails[0].iter_attachments()
    assert picture.get_content()[:2] == b"\xff\xd8"

    wait_for(lambda: subscriber.latest.get(f"yard/cameras/{camera}/smoke") == "ON")
    configs = [json.loads(text) for topic, text in subscriber.latest.items() if "/config" in topic]
    assert sorted(config["device_class"] for config in configs) == ["problem", "smoke"]
    status = f"yard/rules/{mqtt}/status"
    assert (configs[0]["availability_topic"], subscriber.latest[status]) == (status, "online")
    server.stop(signal.SIGKILL)
    wait_for(lambda: subscriber.latest[status] == "offline")


def test_a_camera_that_never_connected_alerts(server, camera_site, webhooks):
    with Webhooks() as gone:
        url = f"rtsp://127.0.0.1:{gone.port}/a"
    server.add_rule(camera_site, webhooks.url, fault_after_s=2)
    server.add_camera(camera_site, url, CAMERA_PASSWORD, name="Gate")
    [hook] = wait_for(lambda: webhooks.calls)
    assert hook.json["data"]["fault"]["kind"] == "offline"
    assert CAMERA_PASSWORD not in hook.body.decode()
