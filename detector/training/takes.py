"""Runs everything before the SVM over a clip: as it is, slower, and with smoke drawn in."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from detector import onset
from detector.blocks import COLUMNS, ROWS, Grid, blocks_in
from detector.errors import InputError
from detector.evaluation.manifests import Row
from detector.methods.base import Proposer
from detector.sampling import LOOKS_PER_S, looks_in
from detector.sources.frames import Frame
from detector.sources.paths import open_path
from detector.sources.stills import still_frame
from detector.synthetic.footage import Staged
from detector.synthetic.smoke import Smoke
from detector.traces import Suspects, Trace
from detector.training import stagings

STAGED_LOOKS, SLOW_LOOKS, SNAPSHOTS = 30, 14, 12
SNAPSHOT_INTERVAL_S = 60
EVERYWHERE = np.ones((ROWS, COLUMNS), bool)


@dataclass(frozen=True)
class Take:
    kind: str
    """"real", "slow" or "snapshots" for the footage alone. Otherwise something was drawn in."""
    is_smoke: bool
    trace: Trace
    teaches: list[Grid]
    """For each verdict, the blocks that the label speaks for."""

    @property
    def is_staged(self) -> bool:
        return self.kind in stagings.KINDS

    @property
    def labelled_trace(self) -> Trace:
        return Trace(list(map(Suspects.within, self.trace.verdicts, self.teaches)))


def frames_of(row: Row) -> Iterator[Frame]:
    try:
        with open_path(row.file, row.interval_s) as source:
            yield from source.frames()
    except InputError as error:
        raise InputError(f"{row.file}: {error}") from error


def taught_by(row: Row, time_s: float) -> Grid:
    """The blocks that the row's label speaks for at that time."""
    if row.label == "none":
        return EVERYWHERE
    return blocks_in(row.smoke_region) & shows_smoke(row, time_s)


def shows_smoke(row: Row, time_s: float) -> bool:
    return any(start <= time_s <= end for start, end in row.smoke_spans)


def takes_by(proposer: Proposer, row: Row, seed: int) -> Iterator[Take | None]:
    """Yields None as a sign of life. The real take comes first."""
    kept = _Kept()
    verdicts: list[Suspects] = []
    for frame in looks_in(frames_of(row)):
        verdicts += proposer.suspects_in([frame])
        kept.add(frame)
        yield None
    yield _labelled("real", row, verdicts, [suspects.time_s for suspects in verdicts])
    spread = kept.spread()
    snapshots = [replace(frame, time_s=n * SNAPSHOT_INTERVAL_S) for n, frame in enumerate(spread)]
    for kind, frames, originals in ("slow", kept.slow, kept.slow), ("snapshots", snapshots, spread):
        proposer.restart()
        verdicts = list(proposer.suspects_in(frames))
        times_s = {round(f.time_s, 3): own.time_s for f, own in zip(frames, originals, strict=True)}
        yield _labelled(kind, row, verdicts, [times_s[suspects.time_s] for suspects in verdicts])
    if row.label == "none":
        rng = np.random.default_rng([seed, zlib.crc32(row.file.name.encode())])
        for frames in kept.first, snapshots:
            for kind, smoke in stagings.random_stagings([frame.time_s for frame in frames], rng):
                yield staged_take(kind, frames, smoke, proposer)


def staged_take(kind: str, frames: Iterable[Frame], smoke: Smoke, proposer: Proposer) -> Take:
    proposer.restart()
    verdicts, teaches = [], []
    for frame in frames:
        staged = Staged(frame, smoke)
        if proposal := proposer.look(staged.frame):
            verdicts.append(proposal.suspects)
            teaches.append(staged.smoky_blocks)
    return Take(kind, kind != stagings.DECOY, Trace(verdicts), teaches)


class _Kept:
    """A few of a clip's looks, however long it is."""

    def __init__(self) -> None:
        self.first: list[Frame] = []
        self.slow: list[Frame] = []
        self._thinned: list[Frame] = []
        self._count, self._stride = 0, 1

    def add(self, frame: Frame) -> None:
        small = cache(
            lambda: still_frame(frame.picture(*onset.SIZE), frame.time_s, frame.duration_s)
        )
        if self._count < STAGED_LOOKS:
            self.first.append(small())
        if self._count % LOOKS_PER_S == 0 and len(self.slow) < SLOW_LOOKS:
            self.slow.append(small())
        if self._count % self._stride == 0:
            self._thinned.append(small())
        if len(self._thinned) > 2 * SNAPSHOTS:
            self._thinned, self._stride = self._thinned[::2], 2 * self._stride
        self._count += 1

    def spread(self) -> list[Frame]:
        count = len(self._thinned)
        return [
            self._thinned[i] for i in np.linspace(0, count - 1, min(count, SNAPSHOTS), dtype=int)
        ]


def _labelled(kind: str, row: Row, verdicts: list[Suspects], times_s: list[float]) -> Take:
    teaches = [taught_by(row, time_s) for time_s in times_s]
    return Take(kind, row.label == "smoke", Trace(verdicts), teaches)
