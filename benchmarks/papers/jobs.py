"""What runs on each clip, in a child process. Each yields None as a sign of life."""

import math
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np

from detector.analysis import Analysis
from detector.blocks import Grid, Image
from detector.evaluation.manifests import Row
from detector.methods.base import Proposal
from detector.methods.method import Method
from detector.methods.paper.proposer import PaperProposer
from detector.methods.registry import CLASSIFIERS, proposer_of
from detector.results import Result
from detector.sources.frames import Frame
from detector.sources.paths import open_path
from detector.training import published
from detector.training.recipes import takes_of
from detector.training.takes import Take, frames_of
from detector.weights import StageOne

BURSTS = 2


class Scored(NamedTuple):
    """A clip's block scores, (verdicts, ROWS, COLUMNS), and its result without events."""

    result: Result
    times_s: list[float]
    scores: Image
    suspects: Image


def survey(row: Row, stage_one: StageOne) -> Iterator[Take | None]:
    return takes_of(row, stage_one, seed=0)


def scores(
    row: Row, stage_one: StageOne, folds: dict[int | None, bytes]
) -> Iterator[Scored | None]:
    """Through the detector's own loop, with the classifier that saw nothing of the row's fold."""
    name = stage_one.detector
    method = Method(name, "", proposer_of(stage_one), CLASSIFIERS[name].from_bytes(folds[row.fold]))
    times_s, grids, suspects = [], [], []
    with open_path(row.file) as source:
        for frame, look in (analysis := Analysis(source, method)).steps():
            if look:
                times_s.append(round(frame.time_s, 3))
                grids.append(look.verdict.scores)
                suspects.append(look.verdict.suspects.blocks)
            yield None
        yield Scored(analysis.result(row.file.name), times_s, np.array(grids), np.array(suspects))


class _AtEvenOdds(PaperProposer):
    """Undoes the two clear patches that training shows for each one of smoke."""

    def _judge_blocks(self, picture: Image) -> Grid:
        return super()._judge_blocks(picture) + math.log(2)


def first_bursts(row: Row, stage_one: StageOne) -> Iterator[list[Proposal] | None]:
    frames = islice(_from_its_smoke(row), BURSTS * published.BURST_EVERY_FRAMES)
    proposals = []
    for proposal in published.in_bursts(_AtEvenOdds(*stage_one.files.values()), frames):
        proposals += [proposal._replace(vci=np.empty(0))] if proposal else []
        yield None
    yield proposals


def _from_its_smoke(row: Row) -> Iterator[Frame]:
    start_s = min(row.smoke_spans, default=(0, 0))[0]
    return dropwhile(lambda frame: frame.time_s < start_s, frames_of(row))
