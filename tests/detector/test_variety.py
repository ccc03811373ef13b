"""The kinds of smoke and of camera that people have."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import detector
from detector.analysis import Analysis
from detector.errors import InputError
from detector.live.rehearsal import Rehearsal
from detector.methods.registry import load_method
from detector.sensitivity import ALARM_SCORES
from detector.sources.paths import open_path
from detector.svm import Svm
from detector.synthetic.sample import FIRE
from detector.synthetic.smoke import Haze
from tests.clips import encode, pictures_of


@pytest.fixture(scope="module")
def pictures(smoke_clip):
    return pictures_of(smoke_clip)


def grey(picture):
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


@pytest.mark.parametrize(
    ("change", "fps"),
    [
        (lambda p: p[::15], 1),
        (lambda p: (picture for picture in p[:135] for _ in range(4)), 60),
        (lambda p: map(grey, p[:135]), 15),
        (lambda p: (picture[:, 180:384] for picture in p[:135]), 15),
        (lambda p: (picture[150:310] for picture in p[:135]), 15),
    ],
    ids=["1 fps", "60 fps", "monochrome", "portrait", "wide"],
)
def test_smoke_is_found_after_its_onset_on_any_camera(tmp_path, pictures, change, fps):
    [event] = detector.detect(encode(tmp_path / "a.mp4", change(pictures), fps=fps)).events
    assert event.alarm_s > FIRE.onset_s


@pytest.mark.parametrize(
    "smoke",
    [
        replace(FIRE, colour=(35, 35, 35)),
        replace(FIRE, thickness=1),
        Haze(onset_s=3, thickness_per_s=0.2),
    ],
    ids=["black", "thin", "haze"],
)
def test_each_kind_of_smoke_is_found(tmp_path, pictures, smoke):
    staged = (smoke.draw(pictures[0], index / 5)[0] for index in range(75))
    assert detector.detect(encode(tmp_path / "a.mp4", staged, fps=5)).events[0].alarm_s > 3


@pytest.mark.parametrize("interval_s", [10, 120])
def test_snapshots_alarm_within_five_pictures(tmp_path, pictures, interval_s):
    for index, picture in enumerate([pictures[0]] * 6 + pictures[75::30]):
        cv2.imwrite(str(tmp_path / f"{index}.jpg"), picture[..., ::-1])
    [event] = detector.detect(tmp_path, interval_s=interval_s).events
    assert 6 <= event.alarm_s / interval_s < 11


def test_a_rehearsal_counts_what_each_sensitivity_would_raise(false_alarm_clip):
    rehearsal = Rehearsal(ALARM_SCORES["tuned"])
    with open_path(false_alarm_clip) as source:
        looks = [look for _, look in Analysis(source, load_method(), "low").steps() if look]
    assert [name for look in looks for name in rehearsal.alarms_at(look)] == ["high"]
    assert len(detector.detect(false_alarm_clip, sensitivity="high").events) == 1


def test_weights_of_the_first_release_say_how_to_renew_them(tmp_path, clear_clip):
    twelve, one = np.ones(12), np.ones(1)
    (tmp_path / "svm.npz").write_bytes(Svm(twelve, twelve, one, twelve[None], one, one).to_bytes())
    with pytest.raises(InputError, match="smokeweb train --stage two"):
        detector.detect(clear_clip, weights=tmp_path)
