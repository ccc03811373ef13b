import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from detector.sampling import Sampler
from detector.sources.video import Video
from tests.browser.test_player import HAS_DRAWING, wait_for_video
from tests.certificates import self_signed
from tests.chromium import expect_loaded, log_in, open_live
from tests.http_camera import HttpCamera
from tests.rtsp import CAMERA_PASSWORD, USERNAME, Reel

COUNT_BEEPS = """
    window.beeps = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function () { window.beeps++; start.call(this); };
"""


def real_pictures(corpus, name):
    sampler = Sampler(15)
    with (corpus / "clips" / name).open("rb") as file:
        frames = (frame for frame in Video(file).frames() if frame.time_s < 20)
        return [frame.picture(640, 360) for frame in frames if sampler.is_due(frame.time_s)]


def fill_in_camera(page, server, site, url, kind="stream"):
    page.goto(f"{server.url}/sites/{site}/")
    page.get_by_role("link", name="Add a camera").click()
    page.get_by_label("Name:", exact=True).fill("Gate")
    page.get_by_label("Kind").select_option(kind)
    page.get_by_label("Address").fill(url)
    page.get_by_label("User name").fill(USERNAME)
    page.get_by_label("Password").fill(CAMERA_PASSWORD)
    if kind == "snapshot":
        page.get_by_label("Seconds between").fill("1")


@pytest.mark.parametrize("feed", ["rtsp", "mjpeg", "snapshot"])
def test_from_adding_a_camera_to_playing_its_alarm(
    page, server, camera_site, corpus, request, tmp_path, feed
):
    clear, smoke = (
        real_pictures(corpus, n) for n in ("traffic-suburban-street.mp4", "yard-bonfire.mp4")
    )
    with ExitStack() as stack:
        if feed == "rtsp":
            fire = Reel.of(tmp_path / "smoke", smoke)
            device = request.getfixturevalue("rtsp").camera(Reel.of(tmp_path / "clear", clear))
            url, ignite = device.url, lambda: setattr(device, "reel", fire)
        else:
            device = stack.enter_context(HttpCamera(clear))
            url = device.url + {"mjpeg": "/video.mjpg", "snapshot": "/snapshot.jpg"}[feed]
            ignite = lambda: device.play(smoke)  # noqa: E731
        fill_in_camera(
            page, server, camera_site, url, "snapshot" if feed == "snapshot" else "stream"
        )
        page.get_by_role("button", name="Test").click()
        expect(page.locator("#trial")).to_contain_text(re.compile(r"640x360.* of one CPU core"))
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".summary .state")).to_have_text("Watching")
        expect_loaded(page.locator("#live-vci"))

        open_live(page, f"{server.url}/sites/{camera_site}/")
        expect_loaded(page.locator(".tile img"))
        expect(page.locator(".tile .age")).to_have_text(re.compile(r"\d s ago"))
        page.wait_for_timeout(7000)  # So that there are ten seconds to save from before the alarm.
        expect(page.locator(".alarm")).to_have_count(0)
        ignite()
        expect(page.locator(".tile .state.smoke")).to_have_text("Smoke")
        expect_loaded(page.locator(".alarm .vci").first)
        assert page.evaluate("window.neverReloaded")

        [event, *_] = server.events(f"site={camera_site}")[::-1]
        open_live(page, f"{server.url}/events/{event['id']}/")
        wait_for_video(page, "video.readyState >= 2")
        assert (event["alarm_s"] >= 10, page.evaluate(HAS_DRAWING)) == (True, False)
        page.locator("video").evaluate("video => { video.playbackRate = 2; video.play(); }")
        page.wait_for_function(HAS_DRAWING)
        wait_for_video(page, f"video.duration > {event['alarm_s'] + 9}")
        page.locator("video").evaluate("video => video.play()")
        wait_for_video(page, f"video.ended && video.currentTime > {event['alarm_s'] + 9}")


def test_an_alarm_comes_first_and_sounds_until_anyone_acknowledges(
    page, browser, server, camera_site, yard
):
    server.add_member("wall", camera_site)
    with HttpCamera(yard) as device, browser.new_context() as context:
        log_in(wall := context.new_page(), server, "wall")
        wall.add_init_script(COUNT_BEEPS)
        open_live(wall, f"{server.url}/#wall")
        expect(blocked := wall.get_by_text("blocking the alarm sound")).to_be_visible()
        wall.mouse.click(5, 5)
        expect(blocked).to_be_hidden()
        open_live(page, f"{server.url}/sites/{camera_site}/")
        page.get_by_role("button", name="Add a demo camera").click()
        server.add_camera(
            camera_site, f"{device.url}/video.mjpg", CAMERA_PASSWORD, name="A quiet one"
        )
        expect(wall.locator(".tile strong")).to_have_text(
            ["Yard · A quiet one", "Yard · Demo yard"]
        )
        expect(wall.locator(".tile").first).to_contain_text(
            re.compile("Demo yard.*Synthetic.*Smoke", re.S)
        )
        expect(wall.locator("#tally")).to_have_text("1 with smoke · 1 watching")
        wall.wait_for_function("() => beeps >= 2")
        expect(wall.get_by_role("button", name="Acknowledge")).to_be_hidden()
        assert wall.evaluate("document.documentElement.scrollHeight <= innerHeight")
        page.get_by_role("button", name="Acknowledge").click()
        expect(wall.locator(".alarm")).to_contain_text("Acknowledged by owner")
        beeps = wall.evaluate("beeps")
        wall.wait_for_timeout(2500)
        assert wall.evaluate("beeps") == beeps


def test_a_dead_camera_shows_its_fault_and_the_age_of_its_picture(page, server, camera_site, yard):
    open_live(page, f"{server.url}/sites/{camera_site}/")
    with HttpCamera(yard) as device:
        server.add_camera(camera_site, f"{device.url}/video.mjpg", CAMERA_PASSWORD)
        expect(page.locator(".tile .state")).to_have_text("Watching")
        expect_loaded(page.locator(".tile img"))
    expect(page.locator(".tile .state")).to_have_text("Offline")
    expect(page.locator(".view.stale .age")).to_have_text(re.compile(r"\d\d s ago"))


def test_pinning_a_certificate_and_painting_an_area(page, server, camera_site, yard, tmp_path):
    with HttpCamera(yard, tls=self_signed(tmp_path)) as device:
        fill_in_camera(page, server, camera_site, f"{device.url}/snapshot.jpg", "snapshot")
        page.get_by_role("button", name="Test").click()
        page.get_by_role("button", name="Trust this certificate").click()
        expect(page.locator("#trial")).to_contain_text("It works")
        page.get_by_role("button", name="Save").click()
        expect_loaded(page.locator(".close-up img"))
        page.get_by_role("button", name="Paint").click()
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Space")
        page.get_by_label("Row 3, column 2", exact=True).hover()
        page.mouse.down()
        page.get_by_label("Row 3, column 3", exact=True).hover()
        page.mouse.up()
        page.get_by_role("button", name="Save areas").click()
        expect(page.locator("#areas")).to_contain_text("2% of the picture is ignored")
    [camera] = server.call("GET", f"/cameras?site={camera_site}")["items"]
    assert [area["blocks"] for area in camera["areas"]] == [[15, 31, 32]]


def test_a_preset_fills_the_address_and_a_mistake_keeps_the_password(page, server, camera_site):
    fill_in_camera(page, server, camera_site, "cam.lan")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".errorlist")).to_contain_text("must start with rtsp://")
    expect(page.get_by_label("Password")).to_have_value(CAMERA_PASSWORD)
    page.get_by_label("Make").select_option(label="Hikvision substream")
    page.get_by_label("Host").fill("cam.lan")
    expect(page.get_by_label("Address")).to_have_value("rtsp://cam.lan:554/Streaming/Channels/102")
