import os
import socket
from argparse import Namespace

from django.conf import settings

from detector.errors import InputError
from detector.isolation import warm_up
from smokeweb.cli.django import allow_many_files, set_up

LOOPBACK = "127.0.0.1", "localhost", "::1"


def run(arguments: Namespace) -> int:
    if arguments.web_only and not os.environ.get("REDIS_URL"):
        raise InputError("--web-only needs REDIS_URL, through which it hears from the workers.")
    listener = _bind(arguments.host, arguments.port)
    allow_many_files()
    warm_up()
    set_up()
    from smokeweb.runtime import this_worker
    from smokeweb.server import serve

    host, port = arguments.host, listener.getsockname()[1]
    own_url = f"http://{'[::1]' if ':' in host else '127.0.0.1'}:{port}"
    settings.LINK_URL = settings.PUBLIC_URL or own_url
    settings.OWN_SERVICES.append(("localhost", port))
    this_worker.capacity = arguments.cameras or this_worker.capacity
    banner = _banner(host, settings.LINK_URL)
    serve(listener, lambda: print(banner, flush=True), with_workers=not arguments.web_only)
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


def _banner(host: str, url: str) -> str:
    from smokeweb.sites.setup import open_setup

    lines = [f"smokeweb is at {url}", f"Its data is in {settings.DATA_DIR}"]
    if host not in LOOPBACK and not settings.PUBLIC_URL:
        lines.append(
            "Other machines will be refused until SMOKEWEB_URL gives the address they use."
        )
    if path := open_setup():
        lines += ["", "Open this one-time link to create the administrator:", f"  {url}{path}"]
    return "\n".join([*lines, ""])
