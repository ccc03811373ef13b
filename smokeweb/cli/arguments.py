from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from detector import methods
from detector.batch import usable_cores
from detector.sensitivity import DEFAULT_SENSITIVITY, SENSITIVITIES
from detector.training import STEPS, paper


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="smokeweb",
        description="Finds smoke in video. It is not a certified fire alarm.",
        epilog="Every Django command works too, such as migrate and createsuperuser. "
        "`smokeweb help` lists them.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_arguments in (
        ("serve", "run the web application and its workers", _serve),
        ("worker", "run workers alone, against REDIS_URL", _worker),
        ("backup", "write the database, the media and the key to one file", _file),
        ("restore", "fill an empty installation from a backup", _file),
        ("detect", "analyse files, with no server or database", _detect),
        ("evaluate", "score a detector on a manifest", _evaluate),
        ("train", "train stage one, stage two or both from manifests", _train),
        ("token", "print a new API token for a user", _token),
    ):
        add_arguments(
            commands.add_parser(
                name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
            )
        )
    return parser


def _serve(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=_whole(0, 65535), default=8000, help="default: %(default)s")
    parser.add_argument("--web-only", action="store_true", help="leave the work to smokeweb worker")
    _capacity(parser, "no limit")


def _worker(parser: ArgumentParser) -> None:
    _capacity(parser, "16 a core")


def _capacity(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--cameras", type=_whole(1), metavar="N", help=f"streams to watch; default: {default}"
    )


def _file(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a zip")


def _detect(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a video, or a folder of them")
    parser.add_argument(
        "--interval", type=float, metavar="S", help="read a folder's pictures, S seconds apart"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write an annotated clip, VCIs and CSVs for each"
    )
    _analysis(parser)


def _evaluate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "manifest", type=Path, metavar="MANIFEST", help="or a folder that holds smoke/ and non/"
    )
    parser.add_argument(
        "--report", type=Path, metavar="DIR", help="write a page with a curve and a gallery"
    )
    parser.add_argument(
        "--out-of-fold",
        action="store_true",
        help="score each fold with a stage two that is trained on the other folds",
    )
    _analysis(parser)


def _analysis(parser: ArgumentParser) -> None:
    _detector(parser)
    parser.add_argument("--weights", type=Path, metavar="DIR", help="a folder that train wrote")
    parser.add_argument("--sensitivity", choices=SENSITIVITIES, default=DEFAULT_SENSITIVITY)
    parser.add_argument("--json", action="store_true", help="print JSON")
    _jobs(parser)


def _train(parser: ArgumentParser) -> None:
    parser.add_argument(
        "manifests",
        nargs="+",
        type=Path,
        metavar="MANIFEST",
        help="or a folder that holds smoke/ and non/. Stills train stage one, clips stage two",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for weights and checkpoints"
    )
    _detector(parser)
    parser.add_argument("--stage", choices=("one", "two", "both"), default="both")
    parser.add_argument(
        "--weights",
        type=Path,
        metavar="DIR",
        help="has all that is not trained; default: shipped",
    )
    parser.add_argument(
        "--networks",
        nargs="+",
        choices=STEPS,
        default=["dncnn"],
        help="those of tuned's stage one to train; default: dncnn",
    )
    parser.add_argument(
        "--width",
        type=_width,
        default=paper.WIDTH,
        help="of paper's DNCNN, 1 as published; default: as shipped",
    )
    parser.add_argument("--steps", type=_whole(1), help="of each network; default: as shipped")
    parser.add_argument(
        "--hold-out",
        nargs="+",
        default=[],
        metavar="SCENE",
        help="scenes that do not train, and serve as reference smoke",
    )
    parser.add_argument("--seed", type=_whole(0, 2**32 - 1), default=0)
    _jobs(parser)


def _token(parser: ArgumentParser) -> None:
    parser.add_argument("username", metavar="USERNAME")


def _detector(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--detector", choices=methods.NAMES, default=methods.DEFAULT, help="default: %(default)s"
    )


def _width(text: str) -> float:
    with suppress(ValueError, ZeroDivisionError):
        if 0 < (width := Fraction(text)) <= 2:
            return float(width)
    raise ArgumentTypeError(f"{text!r} is not a number above 0 and up to 2, such as 0.25 or 1/4")


def _jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=_whole(1), default=usable_cores(), metavar="N", help="default: one a core"
    )


def _whole(lowest: int, highest: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {lowest} to {highest}")
        return int(text)

    return parse
