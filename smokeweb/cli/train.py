import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from detector.errors import InputError
from detector.evaluation.manifests import Row, read_manifest
from detector.training.overlap import without_clip_scenes
from detector.training.stage_two import train_stage_two
from detector.training.stills import load_still
from detector.weights import SVM, Networks, Weights, read
from smokeweb.cli.progress import track

NEEDS = {"tensorflow": "train", "torch": "teach"}


def run(arguments: Namespace) -> int:
    rows = [row for manifest in arguments.manifests for row in read_manifest(manifest)]
    stills, clips = [r for r in rows if r.is_still], [r for r in rows if not r.is_still]
    for stage, kind, examples in ("one", "stills", stills), ("two", "clips", clips):
        if arguments.stage in (stage, "both") and len({row.label for row in examples}) < 2:
            raise InputError(f"Stage {stage} needs both smoke and clear {kind}. See --stage.")
    if unknown := set(arguments.hold_out) - {row.group for row in clips}:
        raise InputError(f"No clip shows the scene {min(unknown)}.")
    networks, files = Networks.load(arguments.weights), {SVM: read(SVM, arguments.weights)}
    if arguments.stage != "two":
        networks = _stage_one(networks, stills, clips, arguments)
    if arguments.stage != "one":
        files = train_stage_two(
            clips, networks, arguments.hold_out, arguments.seed, arguments.jobs, track
        )
    else:
        print("Stage two was fitted to other networks. Retrain it next.", file=sys.stderr)
    (weights := Weights(networks, files.pop(SVM))).save(arguments.out)
    for name, content in files.items():
        (arguments.out / name).write_bytes(content)
    print(f"Model {weights.version} is in {arguments.out}. Use it with --weights {arguments.out}")
    return 0


def _stage_one(base: Networks, rows: list[Row], clips: list[Row], arguments: Namespace) -> Networks:
    for module, extra in NEEDS.items():
        if not find_spec(module) and (extra == "train" or "second-look" in arguments.networks):
            raise InputError(f"This needs {module}. In a checkout: pip install '.[{extra}]'")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # TensorFlow leaves it off on older CPUs.
    from detector.training.stage_one import train_network

    stills = without_clip_scenes(
        [load_still(r) for r in track(rows, "Reading stills")], clips, track
    )
    print(f"Left out {len(rows) - len(stills)} stills that show a clip's scene.", file=sys.stderr)
    if not stills:
        raise InputError("No still is left to train on.")
    course = arguments.steps, arguments.seed, arguments.out, track
    trained = {n.replace("-", "_"): train_network(n, stills, *course) for n in arguments.networks}
    return base._replace(**trained)
