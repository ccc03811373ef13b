import signal

from detector.weights import shipped_version
from tests.server import wait_for


def test_a_killed_retraining_resumes_and_a_running_camera_takes_its_model(
    own_server, false_alarm_clip
):
    server = own_server
    server.add_owner()
    site = server.start().add_site()
    server.ended(upload := server.upload(site, false_alarm_clip, "high"))
    [event] = server.events(f"upload={upload}")
    server.call("PUT", f"/events/{event['id']}/label", verdict="false_alarm")
    path = f"/models/{server.call('POST', f'/sites/{site}/models')['id']}"
    wait_for(lambda: server.call("GET", path)["progress"] > 0, every_s=0.01)
    server.stop(signal.SIGKILL)
    server.start()
    assert server.call("GET", path)["state"] == "training"
    wait_for(lambda: server.call("GET", path)["state"] == "active")

    server.call("POST", f"/sites/{site}/models/shipped/activate")
    camera = server.call("POST", "/cameras", site=site, name="Demo", kind="demo")["id"]
    server.becomes(camera, "watching")
    version = server.call("POST", f"{path}/activate")["version"]
    [alarm] = wait_for(lambda: server.events(f"camera={camera}"))
    assert (alarm["model"], server.faults(camera)) == (version, [])

    server.call("PATCH", f"/cameras/{camera}", detector="vibe", sensitivity="high")
    wait_for(lambda: server.events(f"camera={camera}")[0]["model"] == shipped_version("vibe"))
    server.call("DELETE", f"/cameras/{camera}")
    later = server.call("POST", "/cameras", site=site, name="Starts with it", kind="demo")["id"]
    server.becomes(later, "watching")
