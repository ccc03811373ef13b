import io
import time
from dataclasses import replace
from itertools import islice

import pytest

from detector.live import faults, http
from detector.live.address import Address
from detector.live.faults import FeedError
from detector.live.feeds import open_feed
from detector.live.trial import try_camera
from detector.sources.video import Video
from tests.certificates import self_signed
from tests.clips import encode
from tests.http_camera import HttpCamera
from tests.rtsp import CAMERA_PASSWORD, USERNAME, Reel
from tests.server import free_port


def address(url, kind="stream", **more):
    interval_s = 0.2 if kind == "snapshot" else None
    return replace(Address(kind, url, USERNAME, CAMERA_PASSWORD, interval_s), **more)


def tried(*arguments, **more):
    [trial] = try_camera(address(*arguments, **more), "tuned")
    return trial


def sound_frames(feed, count):
    return list(islice((frame for frame in feed.frames(5) if frame and not frame.damaged), count))


def assert_gives_frames_and_a_clip(source, description):
    with open_feed(source, start_s=100) as feed:
        frames = sound_frames(feed, 8)
        assert feed.description == description
        clip = list(Video(io.BytesIO(feed.tape.cut().to_nut())).frames())
    times_s = [frame.time_s for frame in frames]
    assert 100 <= times_s[0] < times_s[-1] < 130
    assert len(clip) >= 8
    assert abs(clip[0].picture(64, 36).mean() - frames[0].picture(64, 36).mean()) < 2


@pytest.mark.parametrize(("codec", "name"), [("libx264", "H.264"), ("libx265", "H.265")])
def test_rtsp(rtsp, tmp_path, yard, codec, name):
    camera = rtsp.camera(Reel.of(tmp_path / "a", yard[:30], codec=codec))
    assert_gives_frames_and_a_clip(address(camera.url), f"{name}, 640x360")


@pytest.mark.parametrize("login", ["basic", "digest", None])
def test_snapshots_and_mjpeg(yard, login):
    with HttpCamera(yard, login) as camera:
        snapshots = address(f"{camera.url}/snapshot.jpg", "snapshot")
        assert_gives_frames_and_a_clip(snapshots, "Pictures, 640x360")
        assert_gives_frames_and_a_clip(address(f"{camera.url}/video.mjpg"), "MJPEG, 640x360")


def playlist(*segments, first=0):
    lines = "".join(f"#EXTINF:1.0,\n{segment}\n" for segment in segments)
    text = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:{first}\n{lines}"
    return 200, {}, text.encode()


def test_hls_follows_its_playlist_and_keeps_the_login_to_its_own_host(tmp_path, yard):
    segment = 200, {}, encode(tmp_path / "a.ts", yard[:15], fps=15).read_bytes()
    with HttpCamera(yard[:1]) as camera, HttpCamera(yard[:1], "basic") as elsewhere:
        camera.pages["/a.ts"] = elsewhere.pages["/a.ts"] = segment
        camera.pages["/live.m3u8"] = lambda: playlist("a.ts", "a.ts", first=int(time.monotonic()))
        assert_gives_frames_and_a_clip(address(f"{camera.url}/live.m3u8"), "H.264, 640x360")
        with open_feed(address(f"{camera.url}/live.m3u8"), 0) as feed:
            assert sound_frames(feed, 50)[-1].time_s > 3
        for target in f"{elsewhere.url}/a.ts", (tmp_path / "a.ts").as_uri(), str(tmp_path / "a.ts"):
            camera.pages["/other.m3u8"] = playlist(target)
            assert tried(f"{camera.url}/other.m3u8").error


def test_a_redirect_does_not_take_the_login_along(yard):
    with HttpCamera(yard, "basic") as camera, HttpCamera(yard, "basic") as elsewhere:
        camera.pages["/away"] = 302, {"Location": f"{elsewhere.url}/snapshot.jpg"}
        assert "refused the user name" in tried(f"{camera.url}/away", "snapshot").error


def test_the_test_of_an_rtsp_camera_names_each_cause(rtsp, tmp_path, yard):
    url = rtsp.camera(Reel.of(tmp_path / "a", yard[:30])).url
    trial = tried(url)
    assert (trial.error, trial.jpeg[:2], 0 < trial.core_share < 1) == (None, b"\xff\xd8", True)
    assert "refused the user name or password" in tried(url, password="wrong").error
    assert tried(f"{url}/other").error == faults.NOT_FOUND
    assert tried(f"rtsp://127.0.0.1:{free_port()}/a").error == faults.REFUSED


def test_the_test_of_an_http_camera_names_each_cause(yard, monkeypatch):
    monkeypatch.setattr(http, "MAX_DOWNLOAD_BYTES", 1024**2)
    with HttpCamera(yard[:1]) as camera:
        camera.pages["/login"] = 200, {"Content-Type": "text/html"}, b"<html>Log in</html>"
        camera.pages["/huge"] = 200, {}, bytes(2 * 1024**2)
        camera.pages["/broken"] = 500, {}
        for path, kind, cause in [
            ("/snapshot.jpg", "stream", "Add it as a snapshot camera"),
            ("/video.mjpg", "snapshot", "Add it as a stream"),
            ("/gone", "snapshot", faults.NOT_FOUND),
            ("/login", "snapshot", "cannot be decoded"),
            ("/login", "stream", faults.NOT_VIDEO),
            ("/huge", "snapshot", "limit of 1 MB"),
            ("/broken", "stream", "status 500"),
        ]:
            assert cause in tried(camera.url + path, kind).error
    assert tried(f"{camera.url}/snapshot.jpg", "snapshot").error == faults.REFUSED


def test_snapshots_are_offline_only_after_three_misses(yard):
    with HttpCamera(yard) as camera:
        good, bad = (200, {}, camera.picture()), (500, {})
        answers = [good, bad, bad, good, bad, bad, bad, good]
        camera.pages["/flaky"] = lambda: answers.pop(0)
        with (
            open_feed(address(f"{camera.url}/flaky", "snapshot"), 0) as feed,
            pytest.raises(FeedError),
        ):
            sound_frames(feed, 3)
    assert answers == [good]


@pytest.mark.parametrize("secure", ["https", "rtsps"])
def test_a_self_signed_certificate_is_refused_until_it_is_pinned(rtsp, tmp_path, yard, secure):
    own = rtsp.certificate, rtsp.certificate.with_suffix(".key")
    rtsp.camera(Reel.of(tmp_path / "a", yard[:30]))
    with HttpCamera(yard, tls=own) as camera:
        urls = {
            "https": f"{camera.url}/video.mjpg",
            "rtsps": f"rtsps://127.0.0.1:{rtsp.tls_port}/0",
        }
        refused = tried(urls[secure])
        assert ("not trusted" in refused.error, refused.certificate) == (True, own[0].read_text())
        assert tried(urls[secure], certificate=refused.certificate).error is None
        another = self_signed(tmp_path, "another")[0].read_text()
        assert "not trusted" in tried(urls[secure], certificate=another).error
