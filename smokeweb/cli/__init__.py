"""The `smokeweb` command. Each command imports what it needs only when it runs."""

import os
import pkgutil
import sys
from collections.abc import Sequence

from detector.errors import InputError
from smokeweb.cli.arguments import build_parser

OWN_COMMANDS = "backup", "detect", "evaluate", "restore", "serve", "token", "train", "worker"


def main(argv: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "smokeweb.settings")
    try:
        sys.exit(_run(words))
    except InputError as error:
        sys.exit(f"smokeweb: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _run(words: list[str]) -> int:
    if words and words[0] not in OWN_COMMANDS and not words[0].startswith("-"):
        return int(pkgutil.resolve_name("smokeweb.cli.django:run")(words))
    arguments = build_parser().parse_args(words or ["--help"])
    return int(pkgutil.resolve_name(f"smokeweb.cli.{arguments.command}:run")(arguments))
