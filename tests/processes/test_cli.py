import csv
import json
import shutil
import subprocess
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

import detector
from detector.batch import detect_many
from detector.evaluation.manifests import read_manifest
from detector.evaluation.metrics import evaluate
from detector.requests import Request
from detector.training.examples import Examples
from detector.weights import EXAMPLES, StageOne, Weights, read, shipped_version
from tests.clips import read_frames
from tests.server import SMOKEWEB, clean_environment


@pytest.fixture
def smokeweb(tmp_path):
    def run(*words):
        environment = clean_environment(SMOKEWEB_DATA_DIR=str(tmp_path / "data"))
        command = [*SMOKEWEB, *map(str, words)]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def lines(process):
    return [json.loads(line) for line in process.stdout.splitlines()]


def test_a_bad_input_fails_alone_and_order_is_kept(smokeweb, tmp_path, smoke_clip, clear_clip):
    (tmp_path / "empty.mp4").touch()
    process = smokeweb("detect", smoke_clip, "empty.mp4", clear_clip, "--json", "--jobs", 3)
    outcomes = [(line["outcome"], line["error"]) for line in lines(process)]
    assert outcomes == [("smoke", None), ("failed", "The file is empty."), ("clear", None)]
    assert (process.returncode, process.stderr) == (1, "")
    assert not (tmp_path / "data").exists()


def test_the_command_and_python_agree(smokeweb, smoke_clip):
    process = smokeweb("detect", smoke_clip, "--json")
    assert process.returncode == 0
    assert process.stdout.strip() == json.dumps(detector.detect(smoke_clip).to_dict())


def test_a_folder_means_its_videos_in_natural_order(smokeweb, tmp_path, clear_clip):
    (tmp_path / "in/deeper").mkdir(parents=True)
    for name in "cam 10.MP4", "cam 2.mp4", "deeper/concat:é.mp4", "notes.txt", "._cam 2.mp4":
        shutil.copy(clear_clip, tmp_path / "in" / name)
    sources = [line["source"] for line in lines(smokeweb("detect", "in", "--json"))]
    assert sources == ["in/cam 2.mp4", "in/cam 10.MP4", "in/deeper/concat:é.mp4"]


def test_out_keeps_inputs_of_one_name_apart(smokeweb, tmp_path, smoke_clip, clear_clip):
    shutil.copy(smoke_clip, tmp_path / "=yard.mov")
    shutil.copy(clear_clip, tmp_path / "=yard.mp4")
    for _ in range(2):
        process = smokeweb("detect", ".", "--out", "out")
    assert process.stdout.count("read 0:") == 2
    assert "=yard.mov: Smoke found" in process.stdout
    written = {path.name for path in (tmp_path / "out/=yard").iterdir()}
    assert written == {
        "annotated.mp4",
        "events.csv",
        "scores.csv",
        "vci.jpg",
        "event-1-frame.jpg",
        "event-1-vci.jpg",
    }
    with (tmp_path / "out/=yard/scores.csv").open(encoding="utf-8-sig") as file:
        first, *_, last = csv.DictReader(file)
    assert all(float(first[n]) < 0.9 < float(last[n]) for n in ("stage_one", "stage_two"))
    assert read_frames(tmp_path / "out/=yard/annotated.mp4")[-1].time_s == pytest.approx(
        16, abs=0.1
    )
    for name, expected in ("=yard", [("'=yard.mov", "smoke")]), ("=yard-2", []):
        with (tmp_path / "out" / name / "events.csv").open(encoding="utf-8-sig") as file:
            assert [(row["source"], row["kind"]) for row in csv.DictReader(file)] == expected


def test_evaluate_scores_a_manifest(smokeweb, tmp_path, smoke_clip, clear_clip):
    rows = [
        {
            "file": str(smoke_clip),
            "label": "smoke",
            "smoke": [[3, 16]],
            "region": [0.3, 0, 0.8, 0.9],
        },
        {"file": str(smoke_clip), "label": "none"},
        {"file": str(clear_clip), "label": "none"},
        {"file": "unscored.mp4", "label": "smoke", "scored": False},
    ]
    (tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, rows)))
    [report] = lines(smokeweb("evaluate", "m.jsonl", "--json"))
    assert [report[name][n] for name in ("found", "false_alarms") for n in ("count", "of")] == [
        1,
        1,
        1,
        2,
    ]
    assert f"false alarm: {smoke_clip}" in smokeweb("evaluate", "m.jsonl").stdout


def test_a_report_on_plain_folders_shows_its_false_alarm(
    smokeweb, tmp_path, smoke_clip, clear_clip
):
    for name, clip in (
        ("smoke/a.mp4", smoke_clip),
        ("non/<b>.mp4", smoke_clip),
        ("non/c.mp4", clear_clip),
    ):
        (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, tmp_path / "set" / name)
    assert "1 of 2" in smokeweb("evaluate", "set", "--report", "report").stdout
    page = (tmp_path / "report/index.html").read_text()
    assert ("False alarm: &lt;b&gt;.mp4" in page, page.count("<img"), "<circle" in page) == (
        True,
        1,
        True,
    )
    assert [path.name for path in (tmp_path / "report").glob("*.jpg")] == ["clip-1.jpg"]


def test_evaluate_knows_a_training_clip_under_another_name(smokeweb, tmp_path, corpus, smoke_clip):
    (tmp_path / "smoke").mkdir()
    shutil.copy(corpus / "clips/oil-tank-fire-c.mp4", tmp_path / "smoke/renamed.mp4")
    shutil.copy(smoke_clip, tmp_path / "smoke")
    assert "trained on 1 of these 2 clips, such as renamed.mp4" in smokeweb("evaluate", ".").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["evaluate", "gone.jsonl"], "gone.jsonl: No such file"),
        (["detect", "a.mp4", "--interval", "0"], "must be above 0"),
        (["detect", "a.mp4", "--weights", "nowhere"], "svm.npz: No such file"),
        (["token", "nobody"], "no active user 'nobody'"),
    ],
)
def test_a_mistake_is_one_line_with_its_cause(smokeweb, words, cause):
    process = smokeweb(*words)
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (1, "", 1)
    assert cause in process.stderr


@pytest.mark.parametrize("name", ["paper", "vibe"])
def test_folders_of_patches_train_a_stage_one_that_then_runs(name, smokeweb, tmp_path, clear_clip):
    if name == "paper" and not find_spec("tensorflow"):
        pytest.skip("Needs TensorFlow: the train extra.")
    for file, level in ("smoke/a.JPG", 180), ("smoke/more/b.png", 120), ("non/c.bmp", 20):
        (path := tmp_path / "set" / file).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), np.full((100, 90), level, np.uint8))
    words = "train", "set", "--stage", "one", "--out", "own", "--steps", "2", "--width", "1/32"
    assert "are read as patches" in smokeweb(*words).stderr
    trained = smokeweb(*words, "--detector", name).stdout
    [result] = lines(smokeweb("detect", clear_clip, "--detector", name, "--weights=own", "--json"))
    assert (result["error"], f"Model {result['model']} is in own" in trained) == (None, True)
    assert result["model"] != shipped_version(name)


def test_the_corpus_is_detected_as_well_as_the_docs_say(tmp_path, corpus):
    """Each fold's SVM is fitted to the shipped examples of the other folds."""
    rows = [row for row in read_manifest(corpus / "clips.jsonl") if row.scored]
    examples = Examples.from_bytes(read(EXAMPLES))
    for fold in range(4):
        Weights(StageOne.load(), examples.without(fold).fit().to_bytes()).save(tmp_path / str(fold))
    requests = [Request(str(row.file), weights=tmp_path / str(row.fold)) for row in rows]
    scores = evaluate(rows, list(detect_many(requests, 2)))
    assert (scores.found.of, scores.false_alarms.of) == (22, 94)
    assert scores.found.count >= 21
    assert scores.false_alarms.count <= 2
    assert scores.median_delay_s <= 3
    assert scores.frames.recall >= 0.75


def test_lookout_snapshots_show_their_fires_and_not_their_clouds(smokeweb, corpus):
    [report] = lines(smokeweb("evaluate", corpus / "snapshots.jsonl", "--json"))
    assert (report["found"]["count"], report["false_alarms"]["count"], report["trained_on"]) == (
        3,
        0,
        [],
    )
    assert max(clip["delay_s"] or 0 for clip in report["clips"]) <= 5 * 60
