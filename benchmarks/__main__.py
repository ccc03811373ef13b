import argparse
import tempfile
from pathlib import Path

import pytest

from benchmarks import cameras, detection, web
from benchmarks.footage import Footage

SUITES = {"detection": detection.measure, "web": web.measure, "cameras": cameras.measure}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("--only", choices=SUITES, nargs="+", default=list(SUITES))
    chosen = parser.parse_args().only
    footage = Footage()
    print(f"Footage: {footage.description}\n")
    print("| Measure | Result | Target | Met |\n|---|---|---|---|")
    for suite in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                for row in SUITES[suite](footage, Path(scratch)):
                    print(row, flush=True)
            except pytest.skip.Exception as reason:
                print(f"| {suite} | Skipped. {reason} | | |")


if __name__ == "__main__":
    main()
