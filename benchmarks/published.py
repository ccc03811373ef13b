"""Whether the published methods keep up with a camera, on one core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import detector
from benchmarks.detection import cpu_s
from benchmarks.footage import FPS, QVGA, SD, SECONDS, Footage
from benchmarks.table import Row
from detector.methods import PAPER, VIBE


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    for name, size in (PAPER, SD), (VIBE, QVGA):
        for scene in "traffic", "smoke":
            detect = partial(detector.detect, footage.clip(scene, size), name)
            frame_ms = sorted(cpu_s(detect) for _ in range(3))[1] * 1000 / (FPS * SECONDS)
            what = f"CPU for a frame, `{name}`: {scene}, {size[0]}x{size[1]}"
            yield Row(what, frame_ms, " ms", 1000 / FPS)
