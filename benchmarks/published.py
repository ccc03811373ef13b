"""Whether the published methods keep up with a camera, on one core."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import detector
from benchmarks.detection import cpu_s
from benchmarks.footage import FPS, QVGA, SD, SECONDS, Footage
from benchmarks.table import Row
from detector.blocks import COLUMNS, ROWS
from detector.methods import PAPER, VIBE
from detector.methods.paper import PATCH_PX


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    for name, size in (PAPER, SD), (VIBE, QVGA):
        for scene in "traffic", "smoke":
            detect = partial(detector.detect, footage.clip(scene, size), name)
            frame_ms = sorted(cpu_s(detect) for _ in range(3))[1] * 1000 / (FPS * SECONDS)
            what = f"CPU for a frame, `{name}`: {scene}, {size[0]}x{size[1]}"
            yield Row(what, frame_ms, " ms", 1000 / FPS)
    if find_spec("tensorflow"):
        yield _against_the_full_network(footage.clip("traffic", SD))


def _against_the_full_network(clip: Path) -> Row:
    """The network alone, so the whole method as written would take longer still."""
    from detector.training.paper.dncnn import build

    network, blocks = build(width=1), np.zeros((ROWS * COLUMNS, PATCH_PX, PATCH_PX, 3), np.float32)
    full_s = min(cpu_s(partial(network.predict_on_batch, blocks)) for _ in range(3))
    own_s = min(cpu_s(partial(detector.detect, clip)) for _ in range(3)) / (FPS * SECONDS)
    name = "`tuned` is faster than the full-width DNCNN in Keras, on every frame, by"
    return Row(name, full_s / own_s, "x", detail=f"{full_s:.2f} s against {own_s * 1000:.2f} ms")
