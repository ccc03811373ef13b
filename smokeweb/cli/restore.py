from argparse import Namespace

from smokeweb.cli.django import explained, set_up


def run(arguments: Namespace) -> int:
    set_up()
    from smokeweb.operations.restore import restore

    with explained(arguments.file):
        print(f"Restored the database and {restore(arguments.file)} files.")
    return 0
