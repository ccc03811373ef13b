import io
import json

import av
import cv2
import numpy as np
import pytest

import detector
from detector.errors import InputError
from detector.sources.video import Video
from tests.clips import encode, marked_pictures, read_frames, sound_only

FORMATS = {
    "a.mp4": {},
    "a.mov": {"codec": "libx265"},
    "a.mkv": {},
    "a.webm": {"codec": "libvpx-vp9"},
    "a.avi": {"codec": "mpeg4"},
    "b-frames.avi": {},
    "mjpeg.avi": {"codec": "mjpeg", "pixels": "yuvj420p"},
    "a.ts": {},
    "a.mpg": {"codec": "mpeg2video"},
    "a.m2v": {"codec": "mpeg2video"},
    "a.flv": {},
    "a.asf": {"codec": "wmv2"},
    "a.h264": {},
    "a.hevc": {"codec": "libx265"},
    "10-bit.mp4": {"codec": "libx265", "pixels": "yuv420p10le"},
    "interlaced.ts": {"options": {"flags": "+ildct+ilme"}},
}


def corners(frame):
    picture = frame.picture(60, 60)
    names = {(1, 0, 0): "red", (0, 1, 0): "green"}
    return [names.get(tuple(picture[y, x] > 150)) for y in (4, -4) for x in (4, -4)]


def grey(frame):
    return float(frame.picture(60, 60)[50, 30].mean())


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_every_frame_at_its_time(tmp_path, name):
    with encode(tmp_path / name, marked_pictures(75), **FORMATS[name]).open("rb") as file:
        video = Video(file)
        frames = list(video.frames())
        assert video.missing_s == 0
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(75) / 25, abs=0.003)
    assert [grey(frame) for frame in frames] == pytest.approx(40 + 2 * np.arange(75), abs=4)
    assert corners(frames[0]) == ["red", "green", None, None]
    assert not any(frame.damaged for frame in frames)


@pytest.mark.parametrize("name", FORMATS)
def test_reading_from_a_seek_point_gives_the_same_frames_at_the_same_times(tmp_path, name):
    path = encode(tmp_path / name, marked_pictures(95), **FORMATS[name])
    whole = read_frames(path)
    for point in [frame.seek_point for frame in whole if frame.seek_point][1::2][:4]:
        rest = [f for f in read_frames(path, point) if f.time_s >= point.time_s - 0.003]
        expected = [frame for frame in whole if frame.time_s >= point.time_s]
        assert [f.time_s for f in rest] == pytest.approx([f.time_s for f in expected], abs=0.021)
        assert [grey(frame) for frame in rest] == [grey(frame) for frame in expected]


@pytest.mark.parametrize(
    ("rotation", "mirrored", "expected", "aspect"),
    [
        (90, False, ["green", None, "red", None], 0.6),
        (180, False, [None, None, "green", "red"], 1 / 0.6),
        (270, False, [None, "red", None, "green"], 0.6),
        (0, True, ["green", "red", None, None], 1 / 0.6),
    ],
)
def test_a_turned_clip_comes_upright(tmp_path, rotation, mirrored, expected, aspect):
    path = encode(tmp_path / "a.mp4", marked_pictures(3), rotation=rotation, mirrored=mirrored)
    frame = read_frames(path)[-1]
    assert (corners(frame), frame.aspect) == (expected, pytest.approx(aspect))


def test_variable_rate_keeps_its_times(tmp_path):
    times_s = [0, 0.04, 0.5, 0.52, 3, 45, 45.1]
    path = encode(tmp_path / "a.mp4", marked_pictures(7), times_s=times_s)
    assert [frame.time_s for frame in read_frames(path)] == pytest.approx(times_s)


def test_joined_streams_keep_counting_across_a_change_of_clock_and_size(tmp_path):
    small = encode(tmp_path / "a.ts", marked_pictures(50)).read_bytes()
    large = encode(tmp_path / "b.ts", marked_pictures(50, 320, 192)).read_bytes()
    (joined := tmp_path / "joined.ts").write_bytes(small + large)
    frames = read_frames(joined)
    assert frames[-1].time_s == pytest.approx(99 / 25, abs=0.01)
    assert corners(frames[-1]) == ["red", "green", None, None]


def test_interlaced_fields_are_blended(tmp_path):
    comb = np.zeros((96, 160, 3), np.uint8)
    comb[::2] = 200
    path = encode(tmp_path / "a.ts", [comb] * 30, options={"flags": "+ildct+ilme"})
    assert read_frames(path)[0].picture(160, 96).std() < 5


@pytest.mark.parametrize("matrix", [3, 8, 14])
def test_a_strange_colour_tag_is_read_as_none(tmp_path, matrix):
    tags = {"colorspace": str(matrix), "color_primaries": "3", "color_trc": "3"}
    path = encode(tmp_path / "a.mp4", marked_pictures(3), options=tags)
    assert corners(read_frames(path)[0]) == ["red", "green", None, None]


def test_a_picture_too_small_to_judge_is_refused(tmp_path):
    with pytest.raises(InputError, match="160x16, too small"):
        read_frames(encode(tmp_path / "a.mp4", marked_pictures(3, height=16)))


def test_8k_is_read_and_more_is_refused(tmp_path):
    for size in 4320, 5120:
        picture = np.full((size, 7680, 3), 90, np.uint8)
        encode(tmp_path / f"{size}.mp4", [picture], options={"preset": "ultrafast"})
    assert grey(read_frames(tmp_path / "4320.mp4")[0]) == pytest.approx(90, abs=3)
    with pytest.raises(InputError, match="7680x5120, past the limit of 8K"):
        read_frames(tmp_path / "5120.mp4")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Minutes of the meeting\n" * 500, "not a video"),
        (np.random.default_rng(0).bytes(300_000), "not a video"),
        (cv2.imencode(".jpg", np.zeros((64, 64, 3), np.uint8))[1].tobytes(), "single picture"),
        (cv2.imencode(".png", np.zeros((64, 64, 3), np.uint8))[1].tobytes(), "single picture"),
    ],
    ids=["empty", "text", "noise", "jpeg", "png"],
)
def test_what_is_no_video_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        list(Video(io.BytesIO(content)).frames())


@pytest.mark.parametrize("name", ["a.m4a", "a.aac", "a.mkv"])
def test_sound_alone_is_named(tmp_path, name):
    with pytest.raises(InputError, match="has sound but no video"):
        read_frames(sound_only(tmp_path / name))


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile private.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nprivate.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_does_not_open_other_files(tmp_path, name, text):
    encode(tmp_path / "private.ts", marked_pictures(30))
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="playlist"):
        read_frames(tmp_path / name)


def test_an_mp4_cut_off_before_its_index_says_so(tmp_path):
    content = encode(tmp_path / "a.mov", marked_pictures(50)).read_bytes()
    with pytest.raises(InputError, match="no readable index"):
        Video(io.BytesIO(content[: len(content) // 2]))


def test_the_corpus_formats_are_read_to_their_last_frame(corpus):
    for line in (corpus / "formats.jsonl").read_text().splitlines():
        path = corpus / json.loads(line)["file"]
        with av.open(str(path)) as container:
            frames = sum(1 for _ in container.decode(video=0))
        result = detector.detect(path)
        assert (result.error, result.frames) == (None, frames), path
    lying_header = detector.detect(corpus / "formats/wrong-duration.mpg")
    assert lying_header.seconds == pytest.approx(19.4, abs=0.1)
