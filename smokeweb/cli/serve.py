import resource
import socket
from argparse import Namespace

from django.conf import settings

from detector.errors import InputError
from detector.isolation import warm_up
from smokeweb.cli.django import set_up

LOOPBACK = "127.0.0.1", "localhost", "::1"
OPEN_FILES = 10_000


def run(arguments: Namespace) -> int:
    listener = _bind(arguments.host, arguments.port)
    _allow_many_files()
    warm_up()
    set_up()
    from smokeweb.server import serve

    banner = _banner(arguments.host, listener.getsockname()[1])
    serve(listener, lambda: print(banner, flush=True))
    return 0


def _bind(host: str, port: int) -> socket.socket:
    """Before anything else, so that a second copy of the server stops without touching the data."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {cause}. Try --port or --host."
        ) from error


def _allow_many_files() -> None:
    """Each camera holds a few pipes and a database connection."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _banner(host: str, port: int) -> str:
    from smokeweb.sites.setup import open_setup

    url = settings.PUBLIC_URL or f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{port}"
    lines = [f"smokeweb is at {url}", f"Its data is in {settings.DATA_DIR}"]
    if host not in LOOPBACK and not settings.PUBLIC_URL:
        lines.append(
            "Other machines will be refused until SMOKEWEB_URL gives the address they use."
        )
    if path := open_setup():
        lines += ["", "Open this one-time link to create the administrator:", f"  {url}{path}"]
    return "\n".join([*lines, ""])
