import argparse
from importlib import import_module

import pytest

from tests.corpus import CHECKOUT

NAMES = "searches", "stages", "shares", "textures", "comparison"
RESULTS = CHECKOUT / "docs/experiments"


def main() -> None:
    parser = argparse.ArgumentParser(prog="make experiment")
    parser.add_argument("name", choices=NAMES)
    name = parser.parse_args().name
    try:
        page = import_module(f"{__package__}.{name}").run()
    except pytest.skip.Exception as reason:
        parser.exit(1, f"{reason}\n")
    print(page.write(RESULTS, name))


if __name__ == "__main__":
    main()
