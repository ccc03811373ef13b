import os
import sys
from argparse import Namespace
from dataclasses import replace
from importlib.util import find_spec

from detector.errors import InputError
from detector.evaluation.manifests import Row, read_manifest
from detector.methods import PAPER, VIBE
from detector.training import vibe
from detector.training.overlap import without_clip_scenes
from detector.training.paper.patches import Patches, cut_from, read_patch
from detector.training.stage_two import train_stage_two
from detector.training.stills import Still, load_still
from detector.weights import CLASSIFIER, STAGE_ONE, StageOne, Weights, read, write
from smokeweb.cli.progress import track

NEEDS = {"tensorflow": "train", "torch": "teach"}


def run(arguments: Namespace) -> int:
    rows = [row for manifest in arguments.manifests for row in read_manifest(manifest)]
    stills, clips = [r for r in rows if r.is_still], [r for r in rows if not r.is_still]
    _check(stills, clips, arguments)
    detector, out = arguments.detector, arguments.out
    stage_one = StageOne.load(detector, arguments.weights)
    if arguments.stage != "two":
        stage_one = replace(stage_one, files=stage_one.files | _stage_one(stills, clips, arguments))
    if arguments.stage != "one":
        files = train_stage_two(
            clips, stage_one, arguments.hold_out, arguments.seed, arguments.jobs, track
        )
    else:
        files = {CLASSIFIER[detector]: read(CLASSIFIER[detector], detector, arguments.weights)}
        print("Stage two was fitted to another stage one. Retrain it next.", file=sys.stderr)
    write(stage_one.files | files, detector, out)
    version = Weights.load(detector, out).version
    print(f"Model {version} is in {out}. Use it with --detector {detector} --weights {out}")
    return 0


def _check(stills: list[Row], clips: list[Row], arguments: Namespace) -> None:
    for stage, kind, examples in ("one", "stills", stills), ("two", "clips", clips):
        if arguments.stage in (stage, "both") and len({row.label for row in examples}) < 2:
            raise InputError(f"Stage {stage} needs both smoke and clear {kind}. See --stage.")
    if unknown := set(arguments.hold_out) - {row.group for row in clips}:
        raise InputError(f"No clip shows the scene {min(unknown)}.")
    has_patches = arguments.stage != "two" and any(row.is_patch for row in stills)
    if has_patches and arguments.detector not in (PAPER, VIBE):
        raise InputError(
            "Pictures in smoke/ and non/ are read as patches, which train --detector paper or "
            "vibe. For whole pictures, write a manifest."
        )


def _stage_one(rows: list[Row], clips: list[Row], arguments: Namespace) -> dict[str, bytes]:
    if arguments.detector != VIBE:
        _prepare_tensorflow(arguments)
    stills = _stills([row for row in rows if not row.is_patch], clips)
    patches = [(read_patch(r.file), r.label == "smoke") for r in rows if r.is_patch]
    first_file = STAGE_ONE[arguments.detector][0]
    if arguments.detector == VIBE:
        pixels = [patch.reshape(-1, 3) for patch, is_smoke in patches if is_smoke]
        colours = vibe.fit_colours([*vibe.smoke_pixels(stills), *pixels], arguments.seed)
        return {first_file: colours.to_bytes()}
    from detector.training.stage_one import train_block_dncnn, train_network

    course = arguments.steps, arguments.seed, arguments.out, track
    if arguments.detector == PAPER:
        examples = Patches.of([*cut_from(stills, arguments.seed), *patches])
        return {first_file: train_block_dncnn(examples, arguments.width, *course)}
    return {f"{name}.tflite": train_network(name, stills, *course) for name in arguments.networks}


def _prepare_tensorflow(arguments: Namespace) -> None:
    for module, extra in NEEDS.items():
        if not find_spec(module) and (extra == "train" or "second-look" in arguments.networks):
            raise InputError(f"This needs {module}. In a checkout: pip install '.[{extra}]'")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # TensorFlow leaves it off on older CPUs.


def _stills(rows: list[Row], clips: list[Row]) -> list[Still]:
    if not rows:
        return []
    stills = without_clip_scenes(
        [load_still(r) for r in track(rows, "Reading stills")], clips, track
    )
    print(f"Left out {len(rows) - len(stills)} stills that show a clip's scene.", file=sys.stderr)
    if not stills:
        raise InputError("No still is left to train on.")
    return stills
