import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import pytest

from benchmarks import (
    alerts,
    cameras,
    capacity,
    commands,
    detection,
    faults,
    learning,
    published,
    push,
    scale,
    web,
)
from benchmarks.accuracy import ablation, limits, mislabelling, onsets, retraining, robustness
from benchmarks.accuracy.corpus import Corpus
from benchmarks.footage import Footage

SUITES: dict[str, Callable[[Footage, Path], Iterator[object]]] = {
    "detection": detection.measure,
    "hour": detection.measure_hour,
    "memory": detection.measure_memory,
    "commands": commands.measure,
    "published": published.measure,
    "web": web.measure,
    "cameras": cameras.measure,
    "capacity": capacity.measure,
    "learning": learning.measure,
    "scale": scale.measure,
    "push": push.measure,
    "alerts": alerts.measure,
    "faults": faults.measure,
}
ACCURACY: dict[str, Callable[[Corpus], Iterator[object]]] = {
    "ablation": ablation.measure,
    "onsets": onsets.measure,
    "robustness": robustness.measure,
    "limits": limits.measure,
    "retraining": retraining.measure,
    "mislabelling": mislabelling.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument(
        "--only", choices=[*SUITES, *ACCURACY], nargs="+", default=[*SUITES, *ACCURACY]
    )
    chosen = parser.parse_args().only
    footage, corpus = Footage(), cache(Corpus)
    print(f"Footage: {footage.description}\n")
    print("| Measure | Result | Target | Met |\n|---|---|---|---|")
    for suite in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                for row in (
                    ACCURACY[suite](corpus())
                    if suite in ACCURACY
                    else SUITES[suite](footage, Path(scratch))
                ):
                    print(row, flush=True)
            except pytest.skip.Exception as reason:
                print(f"| {suite} | Skipped. {reason} | | |")


if __name__ == "__main__":
    main()
