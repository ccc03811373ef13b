import json
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from detector.errors import InputError
from detector.evaluation.manifests import Row, read_manifest
from detector.evaluation.metrics import Evaluation, Rate, evaluate
from detector.requests import Request
from detector.weights import Weights
from smokeweb.cli.progress import detect_with_bar, track


def run(arguments: Namespace) -> int:
    footage = [row for row in read_manifest(arguments.manifest) if not row.is_still]
    if not (scored := [row for row in footage if row.scored]):
        raise InputError(f"{arguments.manifest} has no scored clip or sequence.")
    with tempfile.TemporaryDirectory() as scratch:
        folders = _fold_weights(footage, arguments, Path(scratch)) if arguments.out_of_fold else {}
        requests = [
            Request(
                str(r.file),
                arguments.detector,
                r.interval_s,
                folders.get(r.fold, arguments.weights),
                sensitivity=arguments.sensitivity,
            )
            for r in scored
        ]
        evaluation = evaluate(scored, list(detect_with_bar(requests, arguments.jobs)))
    if arguments.json:
        setup = {n: getattr(arguments, n) for n in ("detector", "sensitivity", "out_of_fold")}
        print(json.dumps(setup | asdict(evaluation)))
    else:
        print(*_describe(evaluation), sep="\n")
    if not arguments.out_of_fold:
        print("Clips that trained these weights flatter them: see --out-of-fold.", file=sys.stderr)
    return int(any(clip.error for clip in evaluation.clips))


def _fold_weights(rows: list[Row], arguments: Namespace, scratch: Path) -> dict[int | None, Path]:
    from detector.training.stage_two import train_folds

    network = Weights.load(arguments.weights).network
    folders: dict[int | None, Path] = {}
    for fold, svm in train_folds(rows, network, arguments.jobs, track).items():
        folders[fold] = scratch / str(fold)
        Weights(network, svm).save(folders[fold])
    return folders


def _describe(evaluation: Evaluation) -> Iterator[str]:
    yield f"Smoke clips found     {_rate(evaluation.found)}"
    yield f"Clear clips alarming  {_rate(evaluation.false_alarms)}"
    for kind, rate in evaluation.false_alarms_by_kind.items():
        yield f"  {kind:20}{rate.count} of {rate.of}"
    if evaluation.median_delay_s is not None:
        yield f"Median delay          {evaluation.median_delay_s} s"
    shares = zip(("AR", "RR", "FAR"), asdict(evaluation.frames).values(), strict=True)
    yield "Frames                " + ", ".join(f"{n} {v:.1%}" for n, v in shares if v is not None)
    for clip in evaluation.clips:
        if clip.error:
            yield f"failed: {clip.file}: {clip.error}"
        elif clip.hit != (clip.label == "smoke"):
            yield f"{'false alarm' if clip.hit else 'missed'}: {clip.file}"
        elif clip.outcome == "unjudged":
            yield f"not judged: {clip.file}"


def _rate(rate: Rate) -> str:
    interval = " (95% interval {:.0%} to {:.0%})".format(*rate.interval) if rate.interval else ""
    return f"{rate.count} of {rate.of}{interval}"
