"""The corpus as traces, made once for each set of networks, and the SVM of each fold."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.kept import corpus_folder, for_each
from detector import attention, features, onset, second_look, vci
from detector.blocks import COLUMNS, ROWS
from detector.classifier import Classifier
from detector.evaluation.manifests import Row, read_manifest
from detector.evaluation.metrics import ClipScore, score_clip
from detector.features import FEATURES
from detector.methods import TUNED, tuned
from detector.methods.base import Proposal
from detector.methods.tuned import TunedProposer
from detector.results import Result
from detector.sensitivity import ALARM_SCORES, DEFAULT_SENSITIVITY
from detector.sources.frames import Frame
from detector.svm import Svm
from detector.traces import Trace
from detector.training.examples import Examples
from detector.training.recipes import RECIPES
from detector.training.stage_two import examples_of
from detector.training.takes import Take, takes_by
from detector.vci import VCI_SIZE
from detector.weights import StageOne

NORMAL = ALARM_SCORES[TUNED][DEFAULT_SENSITIVITY]
SHAPING_TRACES = attention, features, onset, second_look, tuned, vci
OWN_COLUMNS = list(range(len(FEATURES)))
HOG_VALUES = 36
_HOG = cv2.HOGDescriptor(VCI_SIZE, (12, 12), (12, 12), (6, 6), 9)


class WithHog(TunedProposer):
    """Adds a histogram of oriented gradients of each block's VCI, scaled as the paper does."""

    def look(self, frame: Frame) -> Proposal | None:
        if not (proposal := super().look(frame)):
            return None
        suspects, image = proposal.suspects, proposal.vci
        values = np.asarray(
            _HOG.compute(cv2.convertScaleAbs(image, alpha=255 / (image.max() + 1e-6)))
        )
        hog = values.reshape(COLUMNS, ROWS, HOG_VALUES).swapaxes(0, 1)[suspects.blocks]
        wide = np.hstack([suspects.features, hog], dtype=np.float16)
        return proposal._replace(suspects=suspects._replace(features=wide))


def survey(row: Row) -> Iterator[list[Take] | None]:
    takes = []
    for take in takes_by(WithHog(*StageOne.load().files.values()), row, seed=0):
        takes += [take] if take else []
        yield None
    yield takes


class Corpus:
    def __init__(self) -> None:
        self.folder = corpus_folder()
        self.rows = read_manifest(self.folder / "clips.jsonl")
        self.scored = [row for row in self.rows if row.scored]

    def each(self, job: str, rows: Sequence[Row]) -> list[Any]:
        """What a job of this package last yields for each row."""
        code = (Path(inspect.getfile(module)).read_bytes() for module in SHAPING_TRACES)
        key = b"".join([*StageOne.load().files.values(), *code])
        return for_each(rows, f"{__package__}.{job}", key=key)

    @cached_property
    def takes(self) -> dict[Path, list[Take]]:
        return dict(
            zip([row.file for row in self.rows], self.each("corpus:survey", self.rows), strict=True)
        )

    def examples(self, columns: Sequence[int] = OWN_COLUMNS, is_staged: bool = True) -> Examples:
        takes = [[t for t in own if is_staged or not t.is_staged] for own in self.takes.values()]
        wide = Examples.joined(examples_of(RECIPES[TUNED], self.rows, takes, seed=0))
        return wide._replace(features=wide.features[:, columns])

    def take(self, row: Row, columns: Sequence[int] = OWN_COLUMNS) -> Take:
        take = self.takes[row.file][0]
        return replace(take, trace=narrowed(take.trace, columns))

    def trace(self, row: Row, columns: Sequence[int] = OWN_COLUMNS) -> Trace:
        return self.take(row, columns).trace

    @cached_property
    def svms(self) -> dict[int | None, Svm]:
        return {fold: self.examples().without(fold).fit() for fold in {r.fold for r in self.rows}}


def narrowed(trace: Trace, columns: Sequence[int] = OWN_COLUMNS) -> Trace:
    return Trace([own._replace(features=own.features[:, columns]) for own in trace.verdicts])


def scored(row: Row, trace: Trace, svm: Classifier, alarm_score: float = NORMAL) -> ClipScore:
    return score_clip(row, Result(str(row.file), "", "", events=trace.events(svm, alarm_score)))
