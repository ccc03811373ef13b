"""Makes a label's traces from its footage: as it is, and with smoke drawn in at its place."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from detector.blocks import HEIGHT_PX, WIDTH_PX, Image, block_means
from detector.evidence import TRACE_VERDICTS
from detector.methods.base import Proposer
from detector.results import Box
from detector.retraining.cases import Drills, blocks_of
from detector.sampling import LOOKS_PER_S, Sampler, looks_in
from detector.sources.frames import Frame
from detector.synthetic.plume import Plume
from detector.synthetic.smoke import NOISE_SEEDS
from detector.traces import Trace
from detector.training.takes import staged_take

DRILL_LOOKS = 20
"""After those that a method needs for its history."""
DRILL_BILLOWS, SHORTEST_DRILL_S = 5, 4.5
"""How far its smoke travels during a drill, unless that would hurry it."""
SHORTEST_PLUME, LONGEST_PLUME = 0.4, 0.9
BRIGHT_LEVEL = 140


def trace_of(frames: Iterable[Frame], start_s: float, box: Box, proposer: Proposer) -> Trace:
    """Frames before `start_s` only give the detector its history."""
    proposer.restart()
    kept = Sampler(LOOKS_PER_S)
    verdicts = (
        suspects.to_keep(first_scores + blocks_of(box))
        for suspects, first_scores, _ in proposer.proposals_in(
            looks_in(frames, proposer.looks_per_s)
        )
        if suspects.time_s >= start_s and kept.is_due(suspects.time_s)
    )
    return Trace(list(islice(verdicts, TRACE_VERDICTS)))


def drills_of(frames: Iterable[Frame], box: Box, proposer: Proposer, seed: int) -> Drills | None:
    """None if the footage is too short to judge."""
    count, rng = proposer.history_looks + DRILL_LOOKS, np.random.default_rng(seed)
    looks = list(islice(looks_in(frames, proposer.looks_per_s), count))
    if len(looks) < 2:
        return None
    taught, tested = (_drill(looks, box, proposer, rng) for _ in range(2))
    return Drills(taught, tested) if taught.verdicts else None


def _drill(looks: list[Frame], box: Box, proposer: Proposer, rng: Generator) -> Trace:
    seconds = max(SHORTEST_DRILL_S, looks[-1].time_s - looks[0].time_s)
    plume = _plume_at(box, looks[0].picture(WIDTH_PX, HEIGHT_PX), rng)
    plume = replace(
        plume, billows_per_s=DRILL_BILLOWS / seconds, onset_s=looks[0].time_s - 20 * seconds
    )
    return staged_take("drill", looks, plume, proposer).labelled_trace


def _plume_at(box: Box, picture: Image, rng: Generator) -> Plume:
    """Rises through the box, in a shade that stands out there."""
    is_bright = block_means(picture)[blocks_of(box)].mean() > BRIGHT_LEVEL
    level = rng.uniform(40, 90) if is_bright else rng.uniform(180, 230)
    length = float(np.clip(1.5 * (box.y1 - box.y0), SHORTEST_PLUME, LONGEST_PLUME))
    return Plume(
        x=(box.x0 + box.x1) / 2,
        y=min(1.05, (box.y0 + box.y1 + length) / 2),
        length=length,
        source_width=length * rng.uniform(0.02, 0.05),
        spread=rng.uniform(0.2, 0.35),
        lean=rng.normal(0, 0.25),
        thickness=rng.uniform(2, 4),
        colour=(level, level, level),
        seed=int(rng.integers(NOISE_SEEDS)),
    )
