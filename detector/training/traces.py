"""Runs everything before the SVM over a clip, and keeps the blocks that can teach it."""

from collections.abc import Iterator

from detector.blocks import HEIGHT_PX, WIDTH_PX, blocks_in
from detector.errors import InputError
from detector.evaluation.manifests import Row
from detector.methods.base import Suspects
from detector.methods.tuned import Proposer
from detector.sampling import LOOKS_PER_S, Sampler
from detector.sources.paths import open_path
from detector.svm import Floats

PACES = LOOKS_PER_S, 1
"""Looks a second. The slow pace shows the SVM what slow cameras and snapshots will."""


def teaching_blocks(row: Row, network: bytes) -> Iterator[Floats | None]:
    """For each look, the features of its suspect blocks: in a smoke clip, those in the smoke."""
    region = blocks_in(row.smoke_region)
    for time_s, suspects in _looks(row, network):
        smoky = any(start_s <= time_s <= end_s for start_s, end_s in row.smoke_spans)
        teaches = smoky or row.label == "none"
        yield suspects.features[region[suspects.blocks]] if teaches else None


def _looks(row: Row, network: bytes) -> Iterator[tuple[float, Suspects]]:
    paces = [(Sampler(per_s), Proposer(network)) for per_s in PACES]
    try:
        with open_path(row.file, row.interval_s) as source:
            for frame in source.frames():
                for sampler, proposer in paces:
                    if frame.damaged or not sampler.is_due(frame.time_s):
                        continue
                    if proposal := proposer.look(frame.picture(WIDTH_PX, HEIGHT_PX), frame.time_s):
                        yield frame.time_s, proposal[0]
    except InputError as error:
        raise InputError(f"{row.file}: {error}") from error
