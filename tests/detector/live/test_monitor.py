from itertools import cycle, islice

import cv2
import numpy as np
import pytest

from detector.live.faults import Trouble
from detector.live.monitor import Monitor
from detector.methods.registry import load_method
from detector.sources.stills import still_frame
from tests.clips import encode, read_frames

EVERYWHERE = range(180)


class Camera:
    """Shows a monitor five pictures a second, with sensor noise."""

    def __init__(self, ignored=(), interval_s=None):
        self.monitor = Monitor(load_method(), None, is_stream=not interval_s)
        self.monitor.configure("normal", ignored)
        self.step_s, self.time_s, self.events = interval_s or 0.2, 0, {}
        self._noise = np.random.default_rng(0).normal(0, 2, (360, 640, 1)).astype(np.int16)

    def show(self, pictures, seconds, noisy=True):
        """Returns the trouble at the end."""
        for picture in islice(cycle(pictures), round(seconds / self.step_s)):
            grain = np.roll(self._noise, round(self.time_s * 999), 1) * noisy
            picture = (picture + grain).clip(0, 255).astype(np.uint8)
            look = self.monitor.see(still_frame(picture, self.time_s, self.step_s))
            self.events |= {seen.number: seen.event for seen in (look.sightings if look else [])}
            self.time_s += self.step_s
        return self.monitor.health.trouble


def moved(picture, x=90, zoom=1):
    matrix = cv2.getRotationMatrix2D((320, 180), 0, zoom) + np.array([[0, 0, x], [0, 0, x / 3]])
    return cv2.warpAffine(picture, matrix, (640, 360), borderMode=cv2.BORDER_REFLECT)


FAULTS = {
    Trouble.TOO_DARK: lambda picture: picture // 25,
    Trouble.COVERED: lambda picture: cv2.GaussianBlur(picture, (0, 0), 60) // 4 + 60,
    Trouble.BLURRED: lambda picture: cv2.GaussianBlur(picture, (0, 0), 6),
    Trouble.MOVED: moved,
}


@pytest.mark.parametrize("trouble", FAULTS)
def test_a_fault_must_last_shows_in_time_and_clears_by_itself(yard, trouble):
    camera, bad = Camera(), [FAULTS[trouble](yard[0])]
    troubles = [
        camera.show(*part) for part in [(yard, 3), (bad, 3), (yard, 3), (bad, 12), (yard, 5)]
    ]
    assert (troubles, camera.events) == ([None, None, None, trouble, None], {})


def test_a_frozen_stream_is_a_fault(yard):
    camera = Camera()
    assert [camera.show(yard[:1], 12, noisy) for noisy in (True, False, True)] == [
        None,
        Trouble.FROZEN,
        None,
    ]


@pytest.mark.parametrize(("noise", "trouble"), [(0, Trouble.FROZEN), (3, None)])
def test_an_encoded_still_is_frozen_and_a_quiet_live_scene_is_not(tmp_path, yard, noise, trouble):
    rng = np.random.default_rng(0)
    grain = (rng.normal(0, noise, (360, 640, 1)) for _ in range(15 * 26))
    pictures = ((yard[0] + layer).clip(0, 255).astype(np.uint8) for layer in grain)
    monitor = Camera().monitor
    settings = {"crf": "26", "g": "30", "threads": "1"}
    for frame in read_frames(encode(tmp_path / "a.ts", pictures, fps=15, options=settings)):
        monitor.see(frame)
    assert monitor.health.trouble == trouble


def test_time_offline_does_not_count_towards_a_fault(yard):
    camera = Camera()
    for _ in range(4):
        assert camera.show(yard[:1], 3, noisy=False) is None
        camera.monitor.interrupted()
        camera.time_s += 20


def test_three_repeated_snapshots_are_a_fault(yard):
    camera = Camera(interval_s=60)
    troubles = [camera.show(yard[:1], 60, noisy=False) for _ in range(4)]
    assert troubles == [None, None, None, Trouble.FROZEN]


def test_dusk_is_one_fault_and_no_event(yard):
    camera = Camera()
    levels = np.linspace(1, 0.02, 120) * np.resize([1, 0.97], 120)
    troubles = [camera.show([(yard[0] * level).astype(np.uint8)], 1) for level in levels]
    assert (set(troubles), troubles[-1], camera.events) == (
        {None, Trouble.TOO_DARK},
        Trouble.TOO_DARK,
        {},
    )
    assert None not in troubles[troubles.index(Trouble.TOO_DARK) :]


def test_a_picture_that_fills_with_smoke_is_one_event_and_not_covered(yard, burning_yard):
    camera, smoke = Camera(), np.full_like(yard[0], 190)
    camera.show(yard, 3)
    filling = [
        cv2.addWeighted(p, 1 - i / 54, smoke, i / 54, 0) for i, p in enumerate(burning_yard[::3])
    ]
    camera.show(burning_yard[::3], 6)
    camera.show(filling, 11)
    assert camera.show([smoke], 60) is None
    assert [event.end_s for event in camera.events.values()] == [pytest.approx(80, abs=1)]


def test_smoke_is_found_under_a_picture_fault(yard, burning_yard):
    camera = Camera()
    camera.show(yard, 3)
    assert camera.show([moved(yard[0])], 12) == Trouble.MOVED
    assert camera.show([moved(picture) for picture in burning_yard[::3]], 10) is None
    assert len(camera.events) == 1


@pytest.mark.parametrize("step", [{"x": 4}, {"x": 0, "zoom": 0.015}], ids=["pan", "zoom"])
def test_nothing_is_judged_until_the_view_settles(yard, step):
    camera = Camera()
    camera.show(yard, 2)
    sweep = [moved(yard[0], step["x"] * i, 1 + step.get("zoom", 0) * i) for i in range(1, 21)]
    looks = [camera.monitor.see(still_frame(p, 2 + i / 5, 0.2)) for i, p in enumerate(sweep)]
    assert not any(looks)


def test_an_ignored_area_hides_smoke_only_on_the_view_it_was_drawn_on(yard, burning_yard):
    camera = Camera(ignored=EVERYWHERE)
    camera.show(yard, 3)
    camera.show(burning_yard[::3], 10)
    assert camera.events == {}
    assert camera.show([moved(yard[0])], 90) == Trouble.MOVED
    camera.show([moved(picture) for picture in burning_yard[::3]], 20)
    assert len(camera.events) == 1


def test_without_ignored_areas_a_new_view_becomes_the_usual_one(yard):
    camera = Camera()
    camera.show(yard, 3)
    assert [camera.show([moved(yard[0])], 35) for _ in range(2)] == [Trouble.MOVED, None]
