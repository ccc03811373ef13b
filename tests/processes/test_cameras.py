import json
import re
import signal
import sqlite3
import time
from urllib.parse import quote

import cv2
import numpy as np
import psutil
import pytest

from tests.detector.live.test_monitor import moved
from tests.http_camera import HttpCamera
from tests.processes.test_server import decoders, open_socket
from tests.rtsp import CAMERA_PASSWORD, Reel, RtspServer
from tests.server import wait_for


@pytest.fixture
def quiet(tmp_path, yard):
    return Reel.of(tmp_path / "quiet", yard)


def test_each_outage_is_one_fault_and_spares_the_other_camera(
    server, camera_site, rtsp, quiet, tmp_path
):
    def freeze():
        rtsp.process.send_signal(signal.SIGSTOP)
        server.becomes(camera, "fault", "offline")
        time.sleep(6)
        rtsp.process.send_signal(signal.SIGCONT)

    def kill():
        rtsp.kill()
        server.becomes(camera, "fault", "offline")
        time.sleep(3)
        rtsp.start()

    def restart():
        rtsp.kill(signal.SIGTERM)
        rtsp.start()
        wait_for(lambda: len(server.faults(camera)) == 3)

    with RtspServer(tmp_path / "second") as second:
        urls = rtsp.camera(quiet).url, second.camera(quiet).url
        camera, other = (server.add_camera(camera_site, url, CAMERA_PASSWORD) for url in urls)
        server.becomes(camera, "watching")
        for count, outage in enumerate([kill, freeze, restart], 1):
            outage()
            server.becomes(camera, "watching")
            assert server.faults(camera) == [("offline", True)] * count
        server.becomes(other, "watching")
        assert (server.faults(other), server.events(f"site={camera_site}")) == ([], [])


def damage(data, rng=np.random.default_rng(0)):  # noqa: B008
    """Loses the end of one frame in five, and garbles the middle of another."""
    chance, half = rng.random(), len(data) // 2
    if chance < 0.2:
        return data[: max(half, 40)]
    return data[:half] + rng.bytes(min(20, half)) + data[half + 20 :] if chance < 0.4 else data


def test_disturbances_raise_no_event_and_smoke_after_each_is_found(
    server, camera_site, rtsp, quiet, tmp_path, yard, burning_yard
):
    changes = {
        "damage": lambda picture: picture,
        "lights off": lambda picture: (picture * 0.4).astype(np.uint8),
        "monochrome": lambda picture: np.dstack([cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)] * 3),
        "pan": moved,
        "resolution": lambda picture: cv2.resize(picture, (480, 360)),
    }
    lead_in = {
        "pan": [moved(yard[0], 2 * i) for i in range(45)],
        "lights off": [yard[0] // 30] * 30,
    }
    reels = {
        name: [
            Reel.of(tmp_path / f"{name} {part}", pictures)
            for part, pictures in enumerate(
                [[*lead_in.get(name, []), *map(change, yard * 2)], map(change, burning_yard)]
            )
        ]
        for name, change in changes.items()
    }
    feeds = {name: rtsp.camera(quiet) for name in changes}
    cameras = [server.add_camera(camera_site, feed.url, CAMERA_PASSWORD) for feed in feeds.values()]
    for camera in cameras:
        server.becomes(camera, "watching")
    feeds["damage"].damage = damage
    for name, feed in feeds.items():
        feed.reel = reels[name][0]
    time.sleep(11)
    assert server.events(f"site={camera_site}") == []
    feeds["damage"].damage = None
    for name, feed in feeds.items():
        feed.reel = reels[name][1]
    for camera in cameras:
        [event] = wait_for(lambda camera=camera: server.events(f"camera={camera}"))
        assert wait_for(lambda event=event: server.api.get(event["clip_url"]).is_success)


def test_changes_reach_a_running_camera_and_a_wrong_password_is_not_hammered(
    server, camera_site, yard, burning_yard
):
    with HttpCamera(yard) as device:
        camera = server.add_camera(camera_site, f"{device.url}/video.mjpg", "wrong")
        server.becomes(camera, "fault", "wrong_password")
        time.sleep(4)
        assert device.refusals == 1
        server.call("PUT", f"/cameras/{camera}/painted-area", blocks=list(range(180)))
        server.call("PATCH", f"/cameras/{camera}", password=CAMERA_PASSWORD)
        server.becomes(camera, "watching")
        device.play(burning_yard)
        time.sleep(6)
        assert server.events(f"camera={camera}") == []
        server.call("PUT", f"/cameras/{camera}/painted-area", blocks=[])
        server.becomes(camera, "smoke")
        server.call("POST", f"/cameras/{camera}/pause")
        wait_for(lambda: not decoders(server))
        device.play(yard)
        server.call("POST", f"/cameras/{camera}/resume")
        server.becomes(camera, "watching")
        assert server.faults(camera) == [("wrong_password", True), ("paused", True)]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["crash", "hang"])
def test_a_decoder_that_fails_is_replaced(server, camera_site, rtsp, quiet, how):
    camera = server.add_camera(camera_site, rtsp.camera(quiet).url, CAMERA_PASSWORD)
    server.becomes(camera, "watching")
    [decoder] = wait_for(lambda: len(decoders(server)) == 1 and decoders(server))
    decoder.send_signal(how)
    wait_for(lambda: server.faults(camera) == [("offline", True)])
    server.becomes(camera, "watching")


def test_snapshot_cameras_share_a_process_until_it_crashes(server, camera_site, yard, burning_yard):
    snapshots = {"kind": "snapshot", "interval_s": 0.3}
    with HttpCamera(yard) as first, HttpCamera(yard) as second:
        cameras = [
            server.add_camera(camera_site, f"{own.url}/snapshot.jpg", CAMERA_PASSWORD, **snapshots)
            for own in (first, second)
        ]
        server.becomes(cameras[0], "watching")
        second.play(burning_yard)
        server.becomes(cameras[1], "smoke")
        [host] = wait_for(lambda: len(decoders(server)) == 1 and decoders(server))
        host.kill()
        wait_for(lambda: server.faults(cameras[0]) == [("offline", True)])
        wait_for(lambda: len(decoders(server)) == 2)
    assert server.events(f"camera={cameras[0]}") == []


def test_previews_come_only_on_request_and_one_batch_at_a_time(server, camera_site, rtsp, quiet):
    def previews_within(seconds):
        deadline, batches = time.monotonic() + seconds, []
        while (rest_s := deadline - time.monotonic()) > 0:
            try:
                batches += json.loads(socket.recv(rest_s)).get("previews", [])
            except TimeoutError:
                break
        return batches

    camera = server.add_camera(camera_site, rtsp.camera(quiet).url, CAMERA_PASSWORD)
    server.becomes(camera, "watching")
    with open_socket(server, camera_site, server.cookie()) as socket:
        assert previews_within(2) == []
        socket.send('{"want": "tiles"}')
        [first] = wait_for(lambda: previews_within(1))
        assert previews_within(3) == []
        socket.send('{"want": "more"}')
        [second] = wait_for(lambda: previews_within(1))
    assert (second["frame_at"] - first["frame_at"] > 1.5, second["vci"]) == (True, None)


def test_downtime_is_a_gap_and_the_password_is_nowhere(own_server, rtsp, quiet):
    server = own_server.start()
    server.add_owner()
    site, url = server.add_site(), rtsp.camera(quiet).url
    pasted = url.replace("//", f"//admin:{CAMERA_PASSWORD}@")
    camera = server.add_camera(site, pasted, None, name="Gate")
    query = f"?pwd={quote(CAMERA_PASSWORD, safe='')}"
    broken = [
        server.add_camera(site, f"{scheme}://127.0.0.1:9/{query}", CAMERA_PASSWORD, name=scheme)
        for scheme in ("rtsp", "http")
    ]
    server.becomes(camera, "watching")
    server.stop(signal.SIGKILL)
    server.start()
    wait_for(lambda: server.faults(camera) == [("gap", True)])
    server.becomes(camera, "watching")
    server.becomes(broken[1], "fault", "offline")

    family = [root := psutil.Process(server.process.pid), *root.children(recursive=True)]
    paths = [
        "/",
        *(f"/sites/{site}/{page}" for page in ("", "history/", "history.csv", "settings/")),
    ]
    for pk in camera, *broken:
        paths += [f"/cameras/{pk}/", f"/cameras/{pk}/edit/", f"/admin/cameras/camera/{pk}/change/"]
        paths += [f"/api/v1/cameras/{pk}", f"/api/v1/cameras/{pk}/faults"]
    login = {"Cookie": server.cookie()}
    places = {
        path: server.api.get(server.url + path, headers=login).raise_for_status().text
        for path in paths
    }
    places["log"] = server.log
    places["processes"] = str([(process.cmdline(), process.environ()) for process in family])
    places["dump"] = "\n".join(sqlite3.connect(server.folder / "data/smokeweb.sqlite3").iterdump())
    assert [name for name, text in places.items() if re.search("ss(#|%23|%2523)1", text)] == []
    assert "Traceback" not in server.log
