import json
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

from detector.blocks import HEIGHT_PX, WIDTH_PX
from detector.dncnn import BlockNetwork
from detector.errors import InputError
from detector.evaluation.manifests import read_manifest
from detector.progress import silently
from detector.training.batches import block_targets
from detector.training.overlap import without_clip_scenes
from detector.training.stage_two import train_folds, train_stage_two
from detector.weights import Weights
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
    return manifest(tmp_path, [smoke, *clear])


@pytest.fixture
def clips(tmp_path, smoke_clip):
    """Smoke that rises is labelled smoke, and smoke that falls is labelled clear."""
    pictures = pictures_of(smoke_clip)[60:]
    rows = []
    for fold, half in enumerate([pictures[:90], pictures[90:]]):
        for label, order in ("smoke", half), ("none", half[::-1]):
            path = encode(tmp_path / f"{label}{fold}.mp4", order, fps=15)
            rows.append({"file": path.name, "label": label, "fold": fold})
    return manifest(tmp_path, rows)


def test_blocks_are_smoke_clear_or_ignored():
    mask = np.zeros((HEIGHT_PX, WIDTH_PX), np.uint8)
    mask[:24, :28] = 255
    smoke, weight = block_targets(mask, rest_is_clear=True)
    assert (smoke.sum(), weight[0, 0] > 0, weight[0, 1], weight[5, 5]) == (1, True, 0, 1)
    assert np.count_nonzero(block_targets(mask, rest_is_clear=False)[1]) == 1


def test_a_still_from_a_clip_takes_its_whole_scene_out_of_training(tmp_path, stills, smoke_clip):
    clips = manifest(tmp_path, [{"file": str(smoke_clip), "label": "smoke"}])
    assert [row.file.name for row in without_clip_scenes(stills, clips, silently)] == ["b.png"]


def test_stage_two_is_a_function_of_data_and_seed(clips):
    network = Weights.load().network
    first = train_stage_two(clips, network, seed=1, jobs=1)
    assert train_stage_two(clips, network, seed=1, jobs=2) == first
    assert train_stage_two(clips, network, seed=2, jobs=2) != first


def test_a_folds_svm_does_not_depend_on_that_fold(clips):
    network = Weights.load().network
    swapped = [clips[0].model_copy(update={"file": clips[1].file}), *clips[1:]]
    before, after = train_folds(clips, network, 2), train_folds(swapped, network, 2)
    assert (before[0] == after[0], before[1] == after[1]) == (True, False)


def test_a_scene_in_two_folds_is_refused(clips):
    with pytest.raises(InputError, match="yard lies in more than one fold"):
        train_folds([row.model_copy(update={"scene": "yard"}) for row in clips], b"", 1)


@pytest.mark.skipif(not find_spec("tensorflow"), reason="Needs TensorFlow: the train extra.")
def test_stage_one_resumes_to_the_very_same_network(tmp_path, stills, monkeypatch):
    from detector.training import stage_one

    def interrupted(items, description):
        for item in items:
            if item == 3:
                raise KeyboardInterrupt
            yield item

    monkeypatch.setattr(stage_one, "CHECKPOINT_EVERY_STEPS", 2)
    monkeypatch.setattr(stage_one, "CALIBRATION_BATCHES", 1)
    straight = stage_one.train_stage_one(stills, 4, 0, tmp_path / "straight")
    with pytest.raises(KeyboardInterrupt):
        stage_one.train_stage_one(stills, 4, 0, tmp_path / "resumed", interrupted)
    steps = []
    resumed = stage_one.train_stage_one(
        stills, 4, 0, tmp_path / "resumed", lambda items, _: steps.append(items) or items
    )
    picture = np.random.default_rng(0).integers(0, 255, (HEIGHT_PX, WIDTH_PX, 3), np.uint8)
    assert list(steps[-1]) == [2, 3]
    assert BlockNetwork(straight).logits(picture).any()
    assert (BlockNetwork(straight).logits(picture) == BlockNetwork(resumed).logits(picture)).all()
