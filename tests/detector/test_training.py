import json
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

from detector.blocks import BLOCK_PX, HEIGHT_PX, WIDTH_PX
from detector.errors import InputError
from detector.evaluation.manifests import read_manifest
from detector.network import Network
from detector.progress import silently
from detector.training import teacher
from detector.training.batches import cell_targets
from detector.training.lessons import Lessons
from detector.training.overlap import without_clip_scenes
from detector.training.pairs import Pairs
from detector.training.stage_two import train_folds, train_stage_two
from detector.training.stills import load_still
from detector.weights import StageOne
from tests.clips import encode, pictures_of


def manifest(folder, rows):
    (path := folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return read_manifest(path)


@pytest.fixture
def stills(tmp_path, smoke_clip):
    noise = np.random.default_rng(0).integers(0, 255, (90, 120, 3), np.uint8)
    for name, picture in {
        "smoke": pictures_of(smoke_clip)[150],
        "a": noise,
        "b": noise[::-1],
    }.items():
        cv2.imwrite(str(tmp_path / f"{name}.png"), picture)
    smoke = {"file": "smoke.png", "label": "smoke", "boxes": [[0.3, 0, 0.6, 0.8]], "scene": "one"}
    clear = [
        {"file": f"{n}.png", "label": "none", "scene": s} for n, s in (("a", "one"), ("b", "two"))
    ]
    return [load_still(row) for row in manifest(tmp_path, [smoke, *clear])]


@pytest.fixture
def clips(tmp_path, smoke_clip):
    """Smoke that rises is labelled smoke, and smoke that falls is labelled clear."""
    pictures = pictures_of(smoke_clip)[60:]
    rows = []
    for fold, half in enumerate([pictures[:45], pictures[90:135]]):
        for label, order in ("smoke", half), ("none", half[::-1]):
            path = encode(tmp_path / f"{label}{fold}.mp4", order, fps=15)
            rows.append({"file": path.name, "label": label, "fold": fold})
    return manifest(tmp_path, rows)


def test_blocks_are_smoke_clear_or_ignored():
    mask = np.zeros((HEIGHT_PX, WIDTH_PX), np.uint8)
    mask[:24, :28] = 255
    smoke, weight = cell_targets(mask, True, BLOCK_PX)
    assert (smoke.sum(), weight[0, 0] > 0, weight[0, 1], weight[5, 5]) == (1, True, 0, 1)
    assert np.count_nonzero(cell_targets(mask, False, BLOCK_PX)[1]) == 1


def test_a_still_from_a_clip_takes_its_whole_scene_out_of_training(tmp_path, stills, smoke_clip):
    clips = manifest(tmp_path, [{"file": str(smoke_clip), "label": "smoke"}])
    assert [still.scene for still in without_clip_scenes(stills, clips, silently)] == ["two"]


def test_stage_two_is_a_function_of_data_and_seed(clips):
    first = train_stage_two(clips[:2], StageOne.load(), [], seed=1, jobs=1)
    assert (
        train_stage_two(clips[:2], StageOne.load(), [], seed=1, jobs=2)["svm.npz"]
        == first["svm.npz"]
    )
    assert (
        train_stage_two(clips[:2], StageOne.load(), [], seed=2, jobs=2)["svm.npz"]
        != first["svm.npz"]
    )


def test_a_folds_svm_does_not_depend_on_that_fold(clips):
    swapped = [clips[0].model_copy(update={"file": clips[1].file}), *clips[1:]]
    before, after = (train_folds(rows, StageOne.load(), 2) for rows in (clips, swapped))
    assert [before[fold].to_bytes() == after[fold].to_bytes() for fold in (0, 1)] == [True, False]


def test_a_scene_in_two_folds_is_refused(clips):
    with pytest.raises(InputError, match="yard lies in more than one fold"):
        train_folds([row.model_copy(update={"scene": "yard"}) for row in clips], StageOne.load(), 1)


needs_tensorflow = pytest.mark.skipif(
    not find_spec("tensorflow"), reason="Needs TensorFlow: the train extra."
)


@needs_tensorflow
def test_a_network_resumes_to_the_very_same_weights(tmp_path, stills, monkeypatch):
    from detector.training import dncnn, fitting
    from detector.training.stage_one import train_network

    def interrupted(items, description):
        for item in items:
            if item == 3:
                raise KeyboardInterrupt
            yield item

    monkeypatch.setattr(fitting, "CHECKPOINT_EVERY_STEPS", 2)
    monkeypatch.setattr(dncnn, "CALIBRATION_BATCHES", 1)
    straight = train_network("dncnn", stills, 4, 0, tmp_path / "straight", silently)
    with pytest.raises(KeyboardInterrupt):
        train_network("dncnn", stills, 4, 0, tmp_path / "resumed", interrupted)
    steps = []
    resumed = train_network(
        "dncnn", stills, 4, 0, tmp_path / "resumed", lambda items, _: steps.append(items) or items
    )
    picture = np.random.default_rng(0).integers(0, 255, (HEIGHT_PX, WIDTH_PX, 3), np.uint8)
    assert list(steps[-1]) == [2, 3]
    assert Network(straight).run(picture).any()
    assert (Network(straight).run(picture) == Network(resumed).run(picture)).all()


def test_a_pair_is_labelled_smoke_only_where_its_pictures_differ(stills):
    pairs, targets, weights = Pairs(stills[1:], seed=0).at(0)
    differences = np.abs(pairs[..., 3:].astype(np.float32) - 128).max(axis=-1)
    cells = differences.reshape(len(pairs), 12, 16, 12, 16).max(axis=(2, 4))
    smoke = targets[..., 0] > 0
    assert (0 < smoke.mean() < 0.5, (cells[smoke] > 0).all(), (weights[smoke] > 0).all()) == (
        True,
    ) * 3


def test_the_teacher_says_nothing_of_stills_that_it_has_not_seen(stills, monkeypatch):
    def describe(pictures):
        patches = pictures.reshape(-1, teacher.ROWS, 14, teacher.COLUMNS, 14 * 3).swapaxes(2, 3)
        return patches.reshape(len(pictures), teacher.ROWS * teacher.COLUMNS, -1)[..., :8]

    monkeypatch.setattr(teacher, "COMPONENTS", 4)
    taught = teacher.lessons(stills, describe, silently)
    _, _, (_, trust) = Lessons(stills, taught, 10, seed=0).at(0)
    _, _, (_, no_trust) = Lessons(stills, 0 * taught, 10, seed=0).at(0)
    assert (trust.any(), no_trust.any()) == (True, False)
