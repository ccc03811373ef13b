import hashlib
import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from detector.errors import InputError
from detector.evaluation.manifests import Row, read_manifest
from detector.training.overlap import without_clip_scenes
from detector.training.stage_two import train_stage_two
from detector.weights import Weights
from smokeweb.cli.progress import track


def run(arguments: Namespace) -> int:
    rows = [row for manifest in arguments.manifests for row in read_manifest(manifest)]
    stills, clips = [r for r in rows if r.is_still], [r for r in rows if not r.is_still]
    for stage, kind, examples in ("one", "stills", stills), ("two", "clips", clips):
        if arguments.stage in (stage, "both") and len({row.label for row in examples}) < 2:
            raise InputError(f"Stage {stage} needs both smoke and clear {kind}. See --stage.")
    base = Weights.load(arguments.weights)
    network, svm = base.network, base.svm
    if arguments.stage != "two":
        network = _stage_one(stills, clips, arguments)
    if arguments.stage != "one":
        svm = train_stage_two(clips, network, arguments.seed, arguments.jobs, track)
    else:
        print("Stage two was fitted to another network. Retrain it next.", file=sys.stderr)
    (weights := Weights(network, svm)).save(arguments.out)
    print(f"Model {weights.version} is in {arguments.out}. Use it with --weights {arguments.out}")
    return 0


def _stage_one(stills: list[Row], clips: list[Row], arguments: Namespace) -> bytes:
    if not find_spec("tensorflow"):
        raise InputError("Stage one needs TensorFlow. In a checkout: pip install '.[train]'")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    from detector.training.stage_one import train_stage_one

    kept = without_clip_scenes(stills, clips, track)
    print(f"Left out {len(stills) - len(kept)} stills that show a clip's scene.", file=sys.stderr)
    if not kept:
        raise InputError("No still is left to train on.")
    # Only the very same job may resume from a checkpoint.
    job = hashlib.sha256(repr((kept, arguments.steps, arguments.seed)).encode()).hexdigest()[:12]
    checkpoints = arguments.out / f"checkpoints-{job}"
    return train_stage_one(kept, arguments.steps, arguments.seed, checkpoints, track)
