"""A production installation under load, broken again and again."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.footage import Footage
from benchmarks.table import Row, Text
from detector.synthetic.sample import write_sample
from tests.clips import pictures_of
from tests.ordeal import FAULTS, Ordeal

ROUNDS, CAMERAS = 5, 5


def measure(footage: Footage, scratch: Path) -> Iterator[Row | Text]:
    write_sample(clip := scratch / "smoke.mp4")
    write_sample(clear := scratch / "clear.mp4", plumes=[], seconds=6)
    faults = random.Random(0).sample(FAULTS * ROUNDS, len(FAULTS) * ROUNDS)
    with Ordeal(scratch, clip, pictures_of(clear), pictures_of(clip)[75:], CAMERAS) as ordeal:
        losses = ordeal.run(faults)
    load = f"{len(ordeal.uploads)} uploads, {len(ordeal.labels)} labels, {len(ordeal.fires)} fires"
    yield Text(f"{len(faults)} faults on {CAMERAS} cameras and two workers", load)
    yield Row("Lost or doubled", sum(map(len, losses.values())), "", 0, str(losses or ""))
    yield Row("Longest until every camera is watched again", max(ordeal.recoveries_s), " s", 20)
