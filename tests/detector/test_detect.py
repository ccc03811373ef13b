import io
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

import detector
from detector.analysis import Analysis
from detector.evidence import TRACE_VERDICTS, EvidenceKeeper
from detector.features import FEATURES
from detector.methods.registry import load_method
from detector.sources.paths import open_path
from detector.synthetic.sample import FIRE
from tests.clips import encode, pictures_of, repeat


@pytest.fixture(scope="module")
def pictures(smoke_clip):
    return pictures_of(smoke_clip)


def reasons(result):
    return [span.reason for span in result.unjudged]


def test_the_sample_is_one_event_where_and_when_its_smoke_is(smoke_clip):
    result = detector.detect(smoke_clip)
    assert (result.outcome, result.frames, result.seconds) == ("smoke", 240, 16)
    [event] = result.events
    assert FIRE.onset_s <= event.start_s < event.alarm_s < FIRE.onset_s + 5
    assert event.box.x0 < FIRE.x + 0.03 < event.box.x1
    assert result == detector.detect(smoke_clip)


def test_the_same_yard_without_smoke_is_clear(clear_clip):
    result = detector.detect(clear_clip)
    assert (result.outcome, result.events, result.unjudged) == ("clear", [], [])


def test_a_sideways_phone_clip_gives_the_upright_box(tmp_path, pictures, smoke_clip):
    sideways = encode(tmp_path / "a.mp4", map(np.rot90, pictures), fps=15, rotation=270)
    [turned], [upright] = detector.detect(sideways).events, detector.detect(smoke_clip).events
    assert turned.box.intersection(upright.box).area > 0.6 * upright.box.area


def test_a_frozen_picture_of_smoke_raises_nothing(tmp_path, pictures):
    frozen = encode(tmp_path / "a.avi", [pictures[150]] * 60, "mjpeg", 5, pixels="yuvj420p",
                    options={"qmin": "4"})  # fmt: skip
    assert detector.detect(frozen).events == []


@pytest.mark.parametrize("frames", [1, 20])
def test_too_short_is_not_clear(tmp_path, pictures, frames):
    result = detector.detect(encode(tmp_path / "a.mp4", pictures[:frames], fps=15))
    assert (result.outcome, reasons(result), result.frames) == ("unjudged", ["too short"], frames)


@pytest.mark.parametrize(("colour", "reason"), [((3, 3, 3), "too dark"), ((0, 0, 200), "blank")])
def test_a_picture_of_nothing_is_not_clear_even_with_a_caption(tmp_path, colour, reason):
    picture = np.full((360, 640, 3), colour, np.uint8)
    cv2.putText(picture, "CAM 1  12:00:00", (10, 20), 0, 0.6, (255, 255, 255), 2)
    result = detector.detect(encode(tmp_path / "a.mp4", [picture] * 30, fps=5))
    assert (result.outcome, result.unjudged) == ("unjudged", [detector.Span(0, 6, reason)])


def test_a_dark_spell_is_listed_and_smoke_after_it_is_found(tmp_path, pictures):
    spliced = pictures[:30] + [pictures[0] // 30] * 45 + pictures[30:]
    result = detector.detect(encode(tmp_path / "a.mp4", spliced, fps=15))
    assert (len(result.events), result.unjudged) == (1, [detector.Span(2, 5, "too dark")])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.flv"])
def test_a_truncated_clip_is_analysed_as_far_as_it_goes(tmp_path, pictures, name):
    path = encode(tmp_path / name, pictures, fps=15, options={"bf": "0"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    result = detector.detect(path)
    assert (result.outcome, 9 < result.seconds < 14) == ("smoke", True)
    assert replace(result.unjudged[-1], end_s=16) == detector.Span(result.seconds, 16, "missing")
    assert result.unjudged[-1].end_s == pytest.approx(16, abs=0.2)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.mkv"])
def test_damage_is_listed_and_the_rest_is_judged(tmp_path, pictures, name):
    path = encode(tmp_path / name, pictures + pictures[90:], fps=15)
    content = bytearray(path.read_bytes())
    start, length = len(content) // 2, len(content) // 8
    content[start : start + length] = np.random.default_rng(0).bytes(length)
    path.write_bytes(content)
    result = detector.detect(path)
    assert (result.outcome, result.seconds) == ("smoke", pytest.approx(26, abs=0.2))
    assert result.unjudged
    assert set(reasons(result)) <= {"damaged", "missing"}
    assert all(10 < span.start_s < span.end_s < 22 for span in result.unjudged)


def test_a_folder_of_pictures_is_a_sequence_in_natural_order(tmp_path, pictures):
    for index, picture in enumerate(pictures[::3]):
        cv2.imwrite(str(tmp_path / f"Shot {index}.JPG"), picture[..., ::-1])
    (tmp_path / "Shot 2.JPG").write_bytes(b"not a picture")
    (tmp_path / "._Shot 0.JPG").write_bytes(b"left by macOS")
    result = detector.detect(tmp_path, interval_s=10)
    assert (result.frames, result.seconds) == (79, 800)
    assert result.unjudged == [detector.Span(20, 30, "missing")]
    assert [event.start_s >= 150 for event in result.events] == [True]


def test_what_cannot_be_read_fails_with_its_cause(tmp_path):
    result = detector.detect(tmp_path / "gone.mp4")
    assert (result.outcome, result.error) == ("failed", "No such file.")


def test_a_long_event_keeps_bounded_evidence(tmp_path, smoke_clip):
    keeper = EvidenceKeeper()
    with open_path(repeat(smoke_clip, tmp_path / "a.mp4", 4)) as source:
        for _, look in Analysis(source, load_method()).steps():
            if look:
                keeper.add(look)
    [evidence] = keeper.news(set())
    trace = np.load(io.BytesIO(evidence.trace_npz))
    assert len(trace["times_s"]) == TRACE_VERDICTS
    assert trace["times_s"][0] < evidence.event.alarm_s
    assert trace["features"].shape == (trace["blocks"].sum(), len(FEATURES))
    assert cv2.imdecode(np.frombuffer(evidence.vci_jpeg, np.uint8), 1).shape == (270, 480, 3)
    assert keeper.news(set()) == []


def test_detection_loads_no_framework(clear_clip):
    code = f"import sys, detector; detector.detect({str(clear_clip)!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "av" in loaded
    assert not {"tensorflow", "keras", "sklearn", "django", "celery"} & set(loaded)
