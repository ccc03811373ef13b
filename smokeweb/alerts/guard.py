"""Keeps an alert rule away from the server's own services, files and programs.

Apprise speaks hundreds of protocols through many libraries, so the check sits beneath them all:
an audit hook sees the very address that a socket is about to connect to, after any name lookup
or redirect.
"""

import mimetypes
import os
import socket
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from smokeweb.alerts.models import Undelivered

Ip = IPv4Address | IPv6Address

PRIVATE = (
    "The address is private, or is this server. The server's owner can allow it in "
    "SMOKEWEB_ALERT_HOSTS."
)
OWN_SERVICE = "The address is one of the server's own services."
LOCAL = "A rule cannot use the server's own files, programs or desktop."
NAT64 = ip_network("64:ff9b::/96")
FORBIDDEN = (
    *("subprocess.", "os.system", "os.exec", "os.posix_spawn", "os.fork", "syslog."),
    "_thread.start",  # A new thread would leave the guard behind.
)

_refusals: ContextVar[list[str] | None] = ContextVar("refusals", default=None)


@contextmanager
def guarded() -> Iterator[None]:
    """Where what is inside fails after a refusal, this raises Undelivered with that refusal."""
    _install()
    refusals: list[str] = []
    token = _refusals.set(refusals)
    try:
        yield
    except Exception:
        if not refusals:
            raise
        raise Undelivered(refusals[0]) from None
    finally:
        _refusals.reset(token)


def refusal_of(host: str, port: int | None) -> str | None:
    """Why a numeric address may not be reached, if it may not."""
    address = _plain(ip_address(host.partition("%")[0]))
    for own_host, own_port in settings.OWN_SERVICES:
        if port == own_port and any(_is_same(address, own) for own in _addresses_of(own_host)):
            return OWN_SERVICE
    is_public = address.is_global and not address.is_multicast and not _is_this_machine(address)
    is_open = is_public or any(_allows(entry, address, port) for entry in settings.ALERT_HOSTS)
    return None if is_open else PRIVATE


@cache
def _install() -> None:
    mimetypes.init()  # It reads the system's files on first use.
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if (refusals := _refusals.get()) is not None and (refusal := _judge(event, arguments)):
        refusals.insert(len(refusals) if event == "open" else 0, refusal)
        raise PermissionError(refusal)


def _judge(event: str, arguments: tuple[Any, ...]) -> str | None:
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and arguments[1]:
        try:
            return refusal_of(*arguments[1][:2])
        except (AttributeError, TypeError, ValueError):  # A Unix socket, or an unresolved name.
            return LOCAL
    if event == "open":
        return None if isinstance(arguments[0], int) or _is_library(arguments[0]) else LOCAL
    return LOCAL if event.startswith(FORBIDDEN) else None


def _is_library(path: str | bytes) -> bool:
    """Libraries import and read their own files as they go."""
    folders = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    own = Path(os.path.abspath(os.fsdecode(path)))
    return "site-packages" in own.parts or any(map(own.is_relative_to, folders))


def _allows(entry: str, address: Ip, port: int | None) -> bool:
    with suppress(ValueError):
        return address in ip_network(entry, strict=False)
    parts = urlsplit(f"//{entry}")
    is_port = port is None or parts.port in (None, port)
    return is_port and address in _addresses_of(parts.hostname or "")


def _addresses_of(host: str) -> set[Ip]:
    try:
        return {_plain(ip_address(own[4][0])) for own in socket.getaddrinfo(host, None)}
    except (OSError, ValueError):
        return set()


def _plain(address: Ip) -> Ip:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    translated = IPv4Address(address.packed[-4:]) if address in NAT64 else None
    return address.ipv4_mapped or address.sixtofour or translated or address


def _is_same(one: Ip, other: Ip) -> bool:
    return one == other or (_is_this_machine(one) and _is_this_machine(other))


def _is_this_machine(address: Ip) -> bool:
    """Only its own addresses can be bound."""
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.bind((str(address), 0))
        return True
    return False
