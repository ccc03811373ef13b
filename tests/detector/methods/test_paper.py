from importlib.util import find_spec
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from detector.evaluation.manifests import Row
from detector.methods.paper.change import VisualChange, as_blocks, grey_mask, only_in, variation
from detector.methods.paper.hog import hog_of
from detector.methods.registry import load_method
from detector.training.takes import frames_of
from tests.detector.methods import literal


def row(*values):
    return np.array([values], np.uint8)


@pytest.mark.parametrize(
    ("pixel", "passes"),
    [
        ((200, 195, 191), True),
        ((200, 195, 190), False),  # A spread of 10 is not below T1.
        ((50, 46, 48), True),
        ((50, 44, 48), False),  # 6 of 50 is not below T2.
        ((50, 45, 48), True),  # 5 / 50.001 just is.
        ((0, 0, 0), True),
    ],
)
def test_formula_1(pixel, passes):
    assert grey_mask(row(pixel)).item() == 255 * passes


def test_formula_1_holds_for_every_pair_of_highest_and_lowest():
    red, green = np.indices((256, 256), np.uint8)
    picture = np.dstack([red, green, green])
    assert ((grey_mask(picture) > 0) == literal.formula_1(picture)).all()


def test_formula_2_keeps_only_suspect_blocks():
    blocks = np.arange(180).reshape(12, 15) == 16
    kept = only_in(blocks, np.full((576, 720), 7, np.uint8))
    assert (kept.sum(), as_blocks(kept)[16].min(), kept[48, 48]) == (7 * 48 * 48, 7, 7)


def test_formula_3():
    picture = row((100, 100, 100), (100, 100, 100), (200, 20, 20))
    assert variation(picture, row(100, 100, 74), row(90, 130, 0)).tolist() == [[10, 30, 0]]


def test_formulas_4_and_5():
    change = VisualChange((1, 3), differences=2)
    for own in row(200, 200, 200), row(1, 4, 0), row(2, 6, 0):
        change.add(own)
    assert (change.total.tolist(), change.image().tolist()) == ([[3, 10, 0]], [[77, 255, 0]])


def test_formula_5_leaves_a_still_picture_at_zero():
    assert VisualChange((1, 2)).image().tolist() == [[0, 0]]


@given(st.integers(1, 25 * 255))
def test_formula_5_rounds_every_level_as_plain_arithmetic_does(highest):
    change = VisualChange((1, highest + 1))
    change.total[0] = levels = np.arange(highest + 1)
    assert (change.image()[0] == (510 * levels + highest) // (2 * highest)).all()


@given(arrays(np.uint8, (30, 1, 4)))
def test_the_running_sum_is_that_of_the_last_25(variations):
    change = VisualChange((1, 4))
    for own in variations:
        change.add(own)
    assert (change.total == variations[-25:].sum(axis=0)).all()


def test_hog_has_4356_values_and_an_even_slope_fills_one_direction():
    slope = np.tile(np.arange(0, 192, 4, np.uint8)[:, None], 48)
    flat, sloped = hog_of([np.zeros_like(slope), slope]).reshape(2, 11 * 11 * 4, 9)
    assert (flat.any(), np.flatnonzero(sloped.sum(axis=0)).tolist()) == (False, [4])


@pytest.mark.skipif(not find_spec("tensorflow"), reason="Needs TensorFlow: the train extra.")
def test_the_full_network_has_the_published_size():
    from detector.training.paper.dncnn import build

    network = build(1)
    kinds = [type(layer).__name__ for layer in network.layers]
    assert [kinds.count(kind) for kind in ("Conv2D", "MaxPooling2D", "Dense")] == [8, 3, 3]
    assert round(network.count_params() / 1e6, 1) == 25.6


def test_the_fast_path_agrees_with_the_literal_steps_on_real_frames(corpus):
    agreed, alarms = [], []
    for name in "bilkent-forest5.mp4", "traffic-motorway-bridge.mp4":
        frames = list(islice(frames_of(Row(file=corpus / "clips" / name, label="none")), 75))
        method = load_method("paper")
        fast = filter(None, (method.look(frame) for frame in frames))
        slow = literal.verdicts(frame.picture(*frame.size_px) for frame in frames)
        for verdict, (vci, alarm) in zip(fast, slow, strict=True):
            assert (verdict.vci == vci).all()
            agreed.append((verdict.scores.max() > 0.5) == alarm)
            alarms.append(alarm)
    assert (len(agreed), sum(agreed) >= 99, set(alarms)) == (100, True, {True, False})
