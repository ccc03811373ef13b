import sys
from argparse import Namespace

from smokeweb.cli.django import explained, set_up


def run(arguments: Namespace) -> int:
    set_up()
    from smokeweb.operations.backup import back_up

    with explained(arguments.file):
        count, gone = back_up(arguments.file)
    for name in gone:
        print(f"Left out, since it was replaced or deleted: {name}", file=sys.stderr)
    print(f"{arguments.file} holds the database, {count} files and the secret key. Keep it safe.")
    return 0
