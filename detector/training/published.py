"""What the two published methods' training has in common: examples from clips, and hard ones."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from detector.classifier import Classifier, Floats
from detector.evaluation.manifests import Row
from detector.methods.base import Proposal, Proposer
from detector.sampling import EVERY_FRAME, Sampler, looks_in
from detector.sources.frames import Frame
from detector.traces import Trace
from detector.training.examples import Examples
from detector.training.takes import Take, frames_of, taught_by

BURST_EVERY_FRAMES = 100
SMOKE_BLOCKS_A_VERDICT = 12
"""A clip's region holds much else than smoke, so only stage one's surest blocks count as smoke."""

Pass = Callable[[Proposer, Iterable[Frame]], Iterator[Proposal | None]]
"""Yields for every frame: the proposal, if it is one to keep."""
Fitted = TypeVar("Fitted", bound=Classifier)


def in_bursts(proposer: Proposer, frames: Iterable[Frame]) -> Iterator[Proposal | None]:
    """Neighbouring frames teach the same, so only enough for an occasional verdict are seen."""
    for number, frame in enumerate(frames):
        if not number % BURST_EVERY_FRAMES:
            proposer.restart()
        is_needed = number % BURST_EVERY_FRAMES < proposer.history_looks
        yield next(proposer.proposals_in([frame] * is_needed), None)


def throughout(proposer: Proposer, frames: Iterable[Frame]) -> Iterator[Proposal | None]:
    """For a proposer that learns the scene as it goes."""
    kept = Sampler(2)
    for frame in frames:
        proposal = next(proposer.proposals_in([frame]), None)
        yield proposal if kept.is_due(frame.time_s) else None


def takes_by(run: Pass, proposer: Proposer, row: Row, seed: int) -> Iterator[Take | None]:
    proposals = []
    for proposal in run(proposer, looks_in(frames_of(row), EVERY_FRAME)):
        proposals += [proposal._replace(vci=np.empty(0))] if proposal else []
        yield None
    yield take_of(row, proposals)


def take_of(row: Row, proposals: Iterable[Proposal]) -> Take:
    verdicts, teaches = [], []
    for suspects, first_scores, _ in proposals:
        taught = suspects.within(taught_by(row, suspects.time_s))
        if row.label == "smoke":
            has_features = np.zeros_like(taught.blocks)
            has_features[taught.blocks] = taught.features.any(axis=1)
            taught = taught.within(has_features).highest(first_scores, SMOKE_BLOCKS_A_VERDICT)
        verdicts.append(suspects)
        teaches.append(taught.blocks)
    return Take("real", row.label == "smoke", Trace(verdicts), teaches)


def draw(blocks: Floats, count: int, rng: Generator) -> Floats:
    """Each only once: all blocks of a region, or all that stand still, have the same features."""
    distinct = {block.tobytes(): number for number, block in enumerate(blocks)}
    return blocks[rng.permutation(np.fromiter(distinct.values(), int))[:count]]


def with_hard_negatives(fit: Callable[[Examples], Fitted], pool: Examples, each: int) -> Fitted:
    """Fits up to `each` of both kinds, and again with the clear ones that it then likes best."""
    order = np.random.default_rng(0).permutation(len(pool.of_both_kinds().features))
    smoke, clear = order[pool.is_smoke[order]][:each], order[~pool.is_smoke[order]]
    chosen, unseen = np.concatenate([smoke, clear[: each // 2 + 1]]), clear[each // 2 + 1 :]
    for _ in range(2 if len(unseen) else 0):
        unseen = unseen[np.argsort(-fit(pool.only(chosen)).score(pool.features[unseen]))]
        chosen, unseen = np.concatenate([chosen, unseen[: each // 4]]), unseen[each // 4 :]
    return fit(pool.only(chosen))
