"""Runs everything before the SVM over a clip, and keeps the blocks that can teach it."""

from collections.abc import Iterator

from detector.blocks import HEIGHT_PX, WIDTH_PX, blocks_in
from detector.errors import InputError
from detector.evaluation.manifests import Row
from detector.methods.tuned import Proposer
from detector.sampling import Sampler
from detector.sources.paths import open_path
from detector.svm import Floats


def teaching_blocks(row: Row, network: bytes) -> Iterator[Floats | None]:
    """For each look, the features of its suspect blocks: in a smoke clip, those in the smoke."""
    proposer, sampler = Proposer(network), Sampler()
    region = blocks_in(row.smoke_region)
    try:
        with open_path(row.file, row.interval_s) as source:
            for frame in source.frames():
                if frame.damaged or not sampler.is_due(frame.time_s):
                    continue
                proposal = proposer.look(frame.picture(WIDTH_PX, HEIGHT_PX), frame.time_s)
                smoky = any(start <= frame.time_s <= end for start, end in row.smoke_spans)
                if proposal and (smoky or row.label == "none"):
                    suspects, _ = proposal
                    yield suspects.features[region[suspects.blocks]]
                else:
                    yield None
    except InputError as error:
        raise InputError(f"{row.file}: {error}") from error
