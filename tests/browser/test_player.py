import pytest
from playwright.sync_api import expect

from tests.chromium import expect_loaded, open_live
from tests.clips import encode, pictures_of

HAS_DRAWING = """() => {
    const canvas = document.querySelector(".stage canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some(Boolean);
}"""


def open_result(page, server, clip):
    upload = server.upload(server.add_site(), clip)
    server.ended(upload)
    open_live(page, f"{server.url}/uploads/{upload}/")
    wait_for_video(page, "video.readyState >= 2")


def wait_for_video(page, condition):
    page.wait_for_function(f"video => {condition}", arg=page.query_selector("video"))


def click_timeline(page, share):
    timeline = page.locator(".timeline")
    timeline.click(position={"x": timeline.bounding_box()["width"] * share, "y": 30})


@pytest.mark.parametrize(("name", "codec"), [("a.hevc", "libx265"), ("a.avi", "mpeg4")])
def test_a_codec_that_browsers_refuse_plays_and_seeks(
    page, server, tmp_path, smoke_clip, name, codec
):
    open_result(page, server, encode(tmp_path / name, pictures_of(smoke_clip), codec, 15))
    expect_loaded(page.locator(".event .vci"))
    assert not page.evaluate(HAS_DRAWING)
    click_timeline(page, 0.7)
    wait_for_video(page, "!video.seeking && Math.abs(video.currentTime - 11.2) < 0.2")
    page.wait_for_function(HAS_DRAWING)
    page.locator("video").evaluate("video => video.play()")
    wait_for_video(page, "video.ended && video.currentTime > 15.8")
    page.get_by_role("button", name="Play from").click()
    wait_for_video(page, "!video.paused && video.currentTime > 6.5 && video.currentTime < 12")
    expect(page.locator("[data-part=problem]")).to_be_hidden()


def test_a_long_recording_is_transcoded_only_where_it_is_watched(page, server, long_clip):
    segments = []
    page.on("request", lambda request: "/segments/" in request.url and segments.append(request.url))
    open_result(page, server, long_clip)
    click_timeline(page, 0.9)
    wait_for_video(page, "!video.seeking && video.currentTime > 570")
    assert 2 <= len(segments) <= 4
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "long.csv"
