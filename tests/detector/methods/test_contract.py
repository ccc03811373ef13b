"""What every detector promises."""

import tracemalloc
from itertools import cycle, islice

import numpy as np
import pytest

import detector
from detector.evidence import EvidenceKeeper
from detector.live.monitor import Monitor
from detector.methods import NAMES
from detector.methods.registry import load_method
from detector.sources.stills import still_frame
from tests.clips import encode

pytestmark = pytest.mark.parametrize("name", NAMES)

LOSSLESS = {"crf": "0", "bf": "0"}
FPS = 5
"""At this rate every detector looks at every frame."""


@pytest.fixture(scope="module")
def pictures(burning_yard):
    return burning_yard[::3][:44]


def events(path, pictures, name):
    clip = encode(path, pictures, fps=FPS, options=LOSSLESS)
    return detector.detect(clip, name, sensitivity="high").events


def looks(name, pictures, ignored=()):
    monitor = Monitor(load_method(name), None, is_stream=False)
    monitor.configure("high", ignored)
    frames = (still_frame(picture, n / FPS, 1 / FPS) for n, picture in enumerate(pictures))
    return filter(None, map(monitor.see, frames))


def test_the_same_clip_gives_the_same_events_and_a_cut_changes_no_earlier_alarm(
    name, pictures, tmp_path
):
    whole = events(tmp_path / "whole.mp4", pictures, name)
    assert whole == events(tmp_path / "again.mp4", pictures, name) != []
    alarm_s = whole[0].alarm_s
    until, before = (pictures[: round(alarm_s * FPS) + extra] for extra in (1, 0))
    assert [(e.start_s, e.alarm_s) for e in events(tmp_path / "until.mp4", until, name)] == [
        (e.start_s, e.alarm_s) for e in whole if e.alarm_s == alarm_s
    ]
    assert events(tmp_path / "before.mp4", before, name) == []


def test_a_frozen_picture_of_smoke_raises_nothing(name, pictures):
    seen = list(looks(name, [pictures[-1]] * 40))
    assert (len(seen) > 10, any(look.sightings for look in seen)) == (True, False)


def test_one_frame_is_too_short_to_judge(name, pictures, tmp_path):
    result = detector.detect(encode(tmp_path / "a.mp4", pictures[:1]), name)
    assert (result.detector, result.frames, result.outcome) == (name, 1, "unjudged")


def test_ignored_blocks_raise_nothing_and_the_others_score_as_before(name, pictures):
    ignored = np.zeros((12, 15), bool)
    ignored[::2] = True
    pairs = list(
        zip(looks(name, pictures), looks(name, pictures, np.flatnonzero(ignored)), strict=True)
    )
    assert max(watched.scores[ignored].max() for watched, _ in pairs) > 0.5
    assert all((masked.scores == watched.scores * ~ignored).all() for watched, masked in pairs)


def test_memory_stops_growing(name, pictures):
    keeper, held = EvidenceKeeper(), []
    tracemalloc.start()
    try:
        for look in looks(name, islice(cycle(pictures + pictures[::-1]), 230)):
            keeper.add(look)
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    fifth = len(held) // 5
    assert max(held[-fifth:]) < max(held[:-fifth]) + 400_000
