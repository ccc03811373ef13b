import argparse
import tempfile
from pathlib import Path

from benchmarks import detection, web
from benchmarks.footage import Footage

SUITES = {"detection": detection.measure, "web": web.measure}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("--only", choices=SUITES, nargs="+", default=list(SUITES))
    chosen = parser.parse_args().only
    footage = Footage()
    print(f"Footage: {footage.description}\n")
    print("| Measure | Result | Target | Met |\n|---|---|---|---|")
    for suite in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            for row in SUITES[suite](footage, Path(scratch)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
