from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import RandomForestClassifier

from detector.forest import Forest
from detector.methods.vibe import motion, texture
from detector.methods.vibe.colour import SmokeColours, lightness_and_chroma
from detector.methods.vibe.proposer import described
from detector.training.vibe import fit_colours

BOUNDS = 8, 20


def grey(*rows):
    return np.array(rows, np.uint8)


def test_the_first_samples_come_from_the_twelve_neighbours():
    levels = np.arange(25, dtype=np.uint8).reshape(5, 5)
    samples = motion.Background(np.tile(levels, (8, 8)), BOUNDS).samples[:, 2::5, 2::5]
    assert set(samples.ravel()) == {2, 6, 7, 8, 10, 11, 13, 14, 16, 17, 18, 22}


def test_a_pixel_is_foreground_with_fewer_than_two_samples_within_the_radius():
    distances = np.array([[[0, 0, 20]], [[19, 20, 20]], [[99, 99, 20]]], np.uint8)
    assert motion.is_unmatched(distances, np.full((1, 3), 20.0)).tolist() == [[False, True, True]]


def test_the_radius_grows_by_half_or_shrinks_by_a_quarter_within_its_bounds():
    radius, mean_distance = np.array([20.0, 20, 30, 10]), np.array([7.0, 6, 50, 0])
    assert motion.next_radius(radius, mean_distance, (8, 40)).tolist() == [30, 15, 40, 8]


def test_otsus_threshold_parts_the_foreground_from_the_background():
    levels = grey([10, 12, 14, 200, 210])
    assert motion.across_otsu(levels, 12).tolist() == [[False, False, False, True, True]]
    assert motion.across_otsu(levels, 205).tolist() == [[True, True, True, False, False]]


def test_only_change_across_otsus_threshold_is_kept():
    scene = np.full((40, 40), 30, np.uint8)
    scene[:4] = 220
    now = scene.copy()
    now[20:24, 4:8], now[20:24, 30:34] = 200, 60
    moving = motion.Background(scene, BOUNDS).foreground(now)
    assert (moving[20:24, 4:8].all(), moving[12:].sum()) == (True, 16)


def test_a_still_pixel_replaces_a_sample_one_time_in_sixteen_and_a_neighbours_as_often():
    background = motion.Background(np.full((200, 200), 100, np.uint8), BOUNDS)
    background.foreground(np.full((200, 200), 101, np.uint8))
    assert (background.samples == 101).sum() / 200**2 == pytest.approx(2 / 16, rel=0.06)


def test_morphology_removes_specks_and_fills_holes():
    mask = np.zeros((40, 40), bool)
    mask[2, 2] = mask[10:30, 10:30] = True
    mask[19:21, 19:21] = False
    assert (motion.cleaned(mask)[2, 2], motion.cleaned(mask)[11:29, 11:29].all()) == (False, True)


@pytest.mark.parametrize(
    ("pixel", "lightness", "chroma"),
    [((255, 255, 255), 100, 0), ((119, 119, 119), 50, 0), ((255, 0, 0), 53.2, 104.6)],
)
def test_cielab(pixel, lightness, chroma):
    values = [own.item() for own in lightness_and_chroma(grey([pixel]))]
    assert values == pytest.approx([lightness, chroma], abs=0.6)


def test_the_colour_rule_is_fitted_to_smoke_and_passes_only_its_colours():
    colours = fit_colours([grey((100, 100, 104), (200, 200, 200))], seed=0)
    picture = grey([(150, 150, 150), (20, 20, 20), (250, 250, 250), (200, 100, 100)])
    assert SmokeColours.from_bytes(colours.to_bytes()).holds_for(picture).tolist() == [
        [True, False, False, False]
    ]


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        (grey([0, 0, 0], [0, 5, 0], [0, 0, 0]), 0),
        (grey([5, 0, 0], [0, 5, 0], [0, 0, 0]), 1),
        (grey([9, 9, 9], [0, 5, 0], [0, 0, 0]), 6),  # After 0, 1, 2, 3, 4 and 6 comes 7.
        (grey([5, 5, 5], [5, 5, 5], [5, 5, 5]), 57),
        (grey([9, 0, 9], [0, 5, 0], [0, 0, 0]), 58),
    ],
)
def test_uniform_patterns_have_58_bins_and_all_others_one(picture, expected):
    assert texture.lbp_histogram(picture).tolist() == np.eye(59)[expected].tolist()


def test_co_occurrence_of_upright_stripes():
    """Across them and aslant, levels 0 and 2 alternate. Along them, a third of the pairs are 2."""
    energy, entropy, correlation, contrast = texture.glcm_values(grey(*[[0, 32, 0]] * 3)).reshape(
        4, 4
    )
    assert energy == pytest.approx([1 / 2, 1 / 2, 5 / 9, 1 / 2])
    assert entropy == pytest.approx([1, 1, np.log2(3) - 2 / 3, 1])
    assert correlation == pytest.approx([-1, -1, 1, -1])
    assert contrast == pytest.approx([4, 4, 0, 4])


def test_the_two_slants_differ():
    rising = grey([0, 16, 32], [16, 32, 48], [32, 48, 64])
    assert texture.glcm_values(rising)[12:].tolist() == [1, 0, 1, 4]


@given(arrays(np.uint8, st.tuples(st.integers(3, 9), st.integers(3, 9))))
def test_a_texture_is_75_finite_values(picture):
    values = texture.texture_of(picture)
    assert (len(values), np.isfinite(values).all()) == (75, True)
    assert values[:59].sum() == pytest.approx(1)


def test_each_block_of_a_region_has_the_regions_texture():
    picture = np.random.default_rng(0).integers(0, 255, (240, 320), np.uint8)
    suspected = np.zeros((240, 320), bool)
    suspected[:20, :42] = suspected[100:103, 100:103] = True
    blocks, features = described(suspected, picture)
    assert np.flatnonzero(blocks).tolist() == [0, 1]
    assert (features == texture.texture_of(picture[:20, :42]).astype(np.float16)).all()


@pytest.fixture(scope="module")
def fitted():
    points = np.random.default_rng(0).normal(size=(400, 5)).astype(np.float32)
    return RandomForestClassifier(10, min_samples_leaf=3, random_state=0).fit(
        points, points[:, 0] * points[:, 1] > 0
    )


def test_the_stored_forest_scores_as_scikit_learn_does(fitted):
    points = np.random.default_rng(1).normal(size=(200, 5)).astype(np.float32)
    forest = Forest.from_bytes(Forest.of(fitted).to_bytes())
    assert forest.score(points) == pytest.approx(fitted.predict_proba(points)[:, 1], abs=1e-6)


def test_a_correction_only_ever_moves_a_score_its_own_way(fitted):
    forest, points = Forest.of(fitted), np.random.default_rng(1).normal(size=(200, 5))
    own = replace(forest, smoke_share=4 * forest.smoke_share - 2)
    lower, higher = (
        Forest.from_bytes(replace(forest, **{name: own}).to_bytes()).score(points)
        for name in ("quieter", "keener")
    )
    plain = forest.score(points)
    assert ((lower >= 0) & (lower <= plain) & (plain <= higher) & (higher <= 1)).all()
    assert 0 < np.mean(lower == plain) < 1
