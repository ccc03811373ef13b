"""The smallest and faintest rendered plumes that are found over real, clear footage."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from benchmarks.accuracy.corpus import NORMAL, Corpus
from benchmarks.table import Text
from detector.blocks import HEIGHT_PX, WIDTH_PX
from detector.evaluation.manifests import Row
from detector.methods.registry import proposer_of
from detector.sampling import looks_in
from detector.sources.paths import open_path
from detector.synthetic.plume import Plume
from detector.traces import Trace
from detector.training.takes import staged_take
from detector.weights import StageOne

LENGTHS, THICKNESSES = (0.08, 0.15, 0.3, 0.6), (0.4, 1, 3)
LOOKS, EVERY_NTH_CLIP = 40, 8


def measure(corpus: Corpus) -> Iterator[Text]:
    rows = [row for row in corpus.scored if row.label == "none"][::EVERY_NTH_CLIP]
    traces = corpus.each("limits:plumes", rows)
    for length in LENGTHS:
        found = [
            sum(
                own[length, thickness].alarms(corpus.svms[row.fold], NORMAL)
                for row, own in zip(rows, traces, strict=True)
            )
            for thickness in THICKNESSES
        ]
        cells = (
            f"{n} at {1 - np.exp(-t):.0%} opacity" for n, t in zip(found, THICKNESSES, strict=True)
        )
        yield Text(f"Plumes of {length:.0%} of the height, found of {len(rows)}", ", ".join(cells))


def plumes(row: Row) -> Iterator[dict[tuple[float, float], Trace]]:
    """Each begins after a second, in a shade that stands out in the middle of the picture."""
    with open_path(row.file) as source:
        frames = list(islice(looks_in(source.frames()), LOOKS))
    middle = frames[0].picture(WIDTH_PX, HEIGHT_PX)[110:180, 150:210].mean()
    level, proposer, traces = 50 if middle > 140 else 210, proposer_of(StageOne.load()), {}
    for length, thickness in product(LENGTHS, THICKNESSES):
        plume = Plume(
            0.5, 0.5 + length / 2, length, length * 0.04, thickness=thickness,
            colour=(level, level, level), onset_s=1, seed=99,
        )  # fmt: skip
        traces[length, thickness] = staged_take("", frames, plume, proposer).labelled_trace
        yield traces
