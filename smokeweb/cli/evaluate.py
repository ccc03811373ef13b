import json
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from detector.batch import DETECT
from detector.errors import InputError
from detector.evaluation.familiar import trained_on
from detector.evaluation.manifests import Row, read_manifest
from detector.evaluation.metrics import Evaluation, evaluate
from detector.requests import Request
from detector.weights import StageOne, Weights
from smokeweb.cli.progress import detect_with_bar, track

STUDY = "detector.evaluation.study:study"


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
        results = list(
            detect_with_bar(requests, arguments.jobs, STUDY if arguments.report else DETECT)
        )
    evaluation = evaluate(scored, results)
    familiar = (
        [] if arguments.out_of_fold else trained_on(scored, arguments.detector, arguments.weights)
    )
    if arguments.json:
        setup = {n: getattr(arguments, n) for n in ("detector", "sensitivity", "out_of_fold")}
        print(
            json.dumps(setup | {"trained_on": [str(r.file) for r in familiar]} | asdict(evaluation))
        )
    else:
        print(*_describe(evaluation), sep="\n")
    warning = _warning(familiar, len(scored))
    if warning:
        print(warning, file=sys.stderr)
    if arguments.report:
        from detector.evaluation.report import write_report

        how = ", out of fold" if arguments.out_of_fold else ""
        note = f"Detector {arguments.detector}, {arguments.sensitivity} sensitivity{how}. {warning}"
        print(
            f"The report is {write_report(arguments.report, scored, results, note)}",
            file=sys.stderr,
        )
    return int(any(clip.error for clip in evaluation.clips))


def _warning(familiar: list[Row], total: int) -> str:
    if not familiar:
        return ""
    return (
        f"The weights were trained on {len(familiar)} of these {total} clips, such as "
        f"{familiar[0].file.name}, which flatters them. See --out-of-fold."
    )


def _fold_weights(rows: list[Row], arguments: Namespace, scratch: Path) -> dict[int | None, Path]:
    from detector.training.stage_two import train_folds

    stage_one = StageOne.load(arguments.detector, arguments.weights)
    folders: dict[int | None, Path] = {}
    for fold, classifier in train_folds(rows, stage_one, arguments.jobs, track).items():
        folders[fold] = scratch / str(fold)
        Weights(stage_one, classifier.to_bytes()).save(folders[fold])
    return folders


def _describe(evaluation: Evaluation) -> Iterator[str]:
    yield f"Smoke clips found     {evaluation.found}"
    yield f"Clear clips alarming  {evaluation.false_alarms}"
    for kind, rate in evaluation.false_alarms_by_kind.items():
        yield f"  {kind:20}{rate.count} of {rate.of}"
    if evaluation.median_delay_s is not None:
        yield f"Median delay          {evaluation.median_delay_s} s"
    if evaluation.median_onset_delay_s is not None:
        yield f"  from a true onset   {evaluation.median_onset_delay_s} s"
    shares = zip(("AR", "RR", "FAR"), asdict(evaluation.frames).values(), strict=True)
    yield "Frames                " + ", ".join(f"{n} {v:.1%}" for n, v in shares if v is not None)
    for clip in evaluation.clips:
        if clip.fault:
            yield f"{clip.fault}: {clip.file}" + (f": {clip.error}" if clip.error else "")
