"""The command line: its start, and its use of a second core."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.footage import QVGA, Footage
from benchmarks.table import Row
from tests.clips import encode, pictures_of
from tests.server import SMOKEWEB

CLIPS, FRAMES = 200, 100


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    yield Row(
        "`smokeweb --help`", statistics.median(_run("--help")[0] for _ in range(5)), " s", 0.3
    )
    for scene in "traffic", "smoke":
        clip = encode(
            scratch / f"{scene}.mp4", islice(pictures_of(footage.clip(scene, QVGA)), FRAMES)
        )
        for number in range(1, CLIPS // 2):
            os.link(clip, scratch / f"{scene}-{number}.mp4")
    (one_s, one), (two_s, two) = (
        _run("detect", scratch, "--json", f"--jobs={n}", cores=n) for n in (1, 2)
    )
    if one != two:
        raise RuntimeError("The events differ with the number of cores.")
    name = f"`smokeweb detect` on {CLIPS} clips of 4 s: time on two cores against one"
    yield Row(name, two_s / one_s, "x", round(1 / 1.8, 3), f"{two_s:.0f} against {one_s:.0f} s")


def _run(*words: str | Path, cores: int = 2) -> tuple[float, bytes]:
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    start = time.perf_counter()
    output = subprocess.check_output(["taskset", "--cpu-list", allowed, *SMOKEWEB, *words])
    return time.perf_counter() - start, output
